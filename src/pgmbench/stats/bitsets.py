"""Sets of rows as bits, and the three vector operations on them.

They are spelt out in LLVM's portable vector types. Its loop vectoriser would leave a scalar tail
that, at a few thousand rows, costs more than the loop.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from pgmbench.arrays import Codes, Words
from pgmbench.jit import compiled, kernel

BLOCK_WORDS = 8
_WORD = ir.IntType(64)
_BLOCK = ir.VectorType(_WORD, BLOCK_WORDS)


@compiled
def empty_bitsets(count: int, rows: int) -> Words:
    """Uninitialised bitsets of whole blocks, each block within one cache line."""
    width = (rows + 64 * BLOCK_WORDS - 1) // (64 * BLOCK_WORDS) * BLOCK_WORDS
    words = np.empty(count * width + BLOCK_WORDS, np.uint64)
    start = -np.int64(words.ctypes.data // 8) % BLOCK_WORDS
    return words[start : start + count * width].reshape(count, width)


@kernel
def mark_rows(bitset: Words, column: Codes, state: int) -> None:
    """Make `bitset` the rows in which the column has this state."""
    whole = len(column) // 64
    for word in range(whole):
        bitset[word] = _equal_bits(column, 64 * word, np.uint8(state))
    for word in range(whole, len(bitset)):
        bitset[word] = 0
    for row in range(64 * whole, len(column)):
        bitset[whole] |= np.uint64(column[row] == state) << np.uint64(row % 64)


@intrinsic
def _equal_bits(typing: Any, column: Any, start: Any, state: Any) -> Any:
    """One bit for each of the 64 codes from `start` on: does it equal `state`?"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        data = context.make_array(column)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), vector.as_pointer())
        first = builder.insert_element(vector(None), arguments[2], _WORD(0))
        states = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)(None))
        equal = builder.icmp_unsigned("==", builder.load(address, align=1), states)
        return builder.bitcast(equal, _WORD)

    return types.uint64(column, types.int64, types.uint8), emit


@intrinsic
def overlap(typing: Any, left: Any, i: Any, right: Any, j: Any) -> Any:
    """The number of rows in both `left[i]` and `right[j]`."""
    return types.int64(left, types.int64, right, types.int64), _emit_intersection


@intrinsic
def intersect(typing: Any, left: Any, i: Any, right: Any, j: Any, out: Any, k: Any) -> Any:
    """Like `overlap`, but also write those rows to `out[k]`."""
    index = types.int64
    return types.int64(left, index, right, index, out, index), _emit_intersection


def _emit_intersection(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bitsets = []
    for kind, value, index in zip(
        signature.args[::2], arguments[::2], arguments[1::2], strict=True
    ):
        array = context.make_array(kind)(context, builder, value)
        width = builder.extract_value(array.shape, 1)
        start = builder.gep(array.data, [builder.mul(index, width)])
        bitsets.append(builder.bitcast(start, _BLOCK.as_pointer()))

    def call(name: str, result: Any, block: Any) -> Any:
        kind = ir.FunctionType(result, [_BLOCK])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [block])

    totals = cgutils.alloca_once_value(builder, _BLOCK(None))
    with cgutils.for_range(builder, builder.udiv(width, _WORD(BLOCK_WORDS))) as loop:
        left, right, *out = (builder.gep(bitset, [loop.index]) for bitset in bitsets)
        both = builder.and_(builder.load(left, align=8), builder.load(right, align=8))
        if out:
            builder.store(both, out[0], align=8)
        ones = call("llvm.ctpop.v8i64", _BLOCK, both)
        builder.store(builder.add(builder.load(totals), ones), totals)
    return call("llvm.vector.reduce.add.v8i64", _WORD, builder.load(totals))
