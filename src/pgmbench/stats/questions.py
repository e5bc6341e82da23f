"""A list of variables to try on one family, and the seats at which other threads help with it."""

import os
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from pgmbench.arrays import Floats, Ints
from pgmbench.jit import compiled
from pgmbench.structs import struct


@struct
class Questions:
    size: int
    kind: int  # what is asked about each
    variables: Ints
    labels: Ints  # the asker's own number for each
    answers: Floats
    seats: Ints  # [helper, 0]: the state of its share; the rest of the row fills a cache line


@compiled
def new_questions(most: int) -> Questions:
    variables, labels = np.empty(most, np.int64), np.empty(most, np.int64)
    return Questions(0, 0, variables, labels, np.empty(most), np.empty((0, 0), np.int64))


@intrinsic
def turn(typing: Any, seat: Any, old: Any, new: Any) -> Any:
    """If the seat is in the old state, put it in the new, atomically. Returns whether it was.

    Whoever sees the new state also sees all that this thread wrote before.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        state = context.make_array(seat)(context, builder, values[0]).data
        return builder.extract_value(builder.cmpxchg(state, *values[1:], "seq_cst"), 1)

    return types.boolean(seat, types.int64, types.int64), emit


@intrinsic
def give_way(typing: Any) -> Any:
    """Let another thread have this core, in case the one that is awaited has none."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        name = "SwitchToThread" if os.name == "nt" else "sched_yield"
        kind = ir.FunctionType(ir.IntType(32), [])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [])

    return types.none(), emit
