"""Splitting the rows by some given variables into *strata*, and each by a target into *cells*.

Learners try many variables against one grouping, so it is paid for once. Empty strata and cells do
not exist, so there are never more than rows, however many states the variables declare.

A grouping has up to three forms, each made when it is first needed: a bitset for each cell, while
those are few; the number of each row's cell; and the rows sorted by cell.
"""

import numpy as np

from pgmbench.arrays import Bools, Counts, Ints, Words
from pgmbench.jit import compiled, inlined, kernel
from pgmbench.stats.bitsets import empty_bitsets, intersect
from pgmbench.stats.index import LANES, MOST_MARKED, Index
from pgmbench.structs import struct
from pgmbench.vectors import BITS

_LEAST_BITSETS, _MOST_BITSETS, _CACHED_BITS = 64, 512, 1 << 26
_CACHED_ROWS = 100_000  # longer bitsets come from a slower cache
ROWS_AT_ONCE = 4  # each cell's sorted rows are padded to a multiple of this

# Estimates in processor cycles. They choose between ways to the same counts.
ROW_COST, NUMBERING_COST = 1.5, 5.0


@struct
class Usage:
    """Which variables the latest work has been on; see `digests`."""

    used: Ints
    size: int
    is_used: Bools
    log_combinations: float
    spent: float  # on them, without a digest
    saved: float  # by the present digest
    caution: float
    in_digest: Bools


@struct
class Counter:
    index: Index  # one of the next two
    whole: Index
    digest: Index
    usage: Usage
    arity: Ints
    rows: int
    overlap_cost: float  # of two bitsets

    path: Ints  # the given variables, then the target
    depth: int
    strata: int
    cells: int
    stratum_size: Counts
    cell_size: Counts
    stratum_of_cell: Counts
    state_of_cell: Counts  # the target's

    has_bitsets: bool
    cell_bits: Words
    spare_bits: Words
    has_numbers: bool
    cell_of_row: Counts
    is_sorted: bool
    sorted_rows: Counts
    cell_end: Counts  # in those

    # The rest is for `counting`.
    joint: Counts  # [cell, state], flat
    margin: Counts  # [stratum, state], flat
    panel: int  # whose counts those two hold; negative if they are one variable's
    is_filled: Bools  # for each panel
    scan_start: int  # the first of the rising variables that were counted last
    scan_end: int
    scan_length: int
    scan_cost: float  # had they been counted one by one
    tables: int  # counted so far, for the benchmark


@compiled
def new_counter(index: Index) -> Counter:
    variables, rows = index.codes.shape
    bitsets = min(max(_CACHED_BITS // rows, _LEAST_BITSETS), _MOST_BITSETS)
    flags = np.zeros((2, variables), np.bool_)
    return Counter(
        index=index,
        whole=index,
        digest=index,
        usage=Usage(np.empty(variables, np.int64), 0, flags[0], 0.0, 0.0, 0.0, 1.0, flags[1]),
        arity=index.arity,
        rows=rows,
        overlap_cost=5.0 + (rows + BITS - 1) // BITS * (1 + (rows > _CACHED_ROWS)),
        path=np.empty(variables, np.int64),
        depth=0,
        strata=0,
        cells=0,
        stratum_size=_room(rows),
        cell_size=_room(rows),
        stratum_of_cell=_room(rows),
        state_of_cell=_room(rows),
        has_bitsets=False,
        cell_bits=empty_bitsets(bitsets, rows),
        spare_bits=empty_bitsets(bitsets, rows),
        has_numbers=False,
        cell_of_row=_room(rows),
        is_sorted=False,
        sorted_rows=_room(ROWS_AT_ONCE * rows),
        cell_end=_room(rows),
        joint=_room(0),
        margin=_room(0),
        panel=-1,
        is_filled=np.zeros(len(index.first_variable), np.bool_),
        scan_start=0,
        scan_end=0,
        scan_length=0,
        scan_cost=0.0,
        tables=0,
    )


@compiled
def _room(size: int) -> Counts:
    return np.empty(size + LANES, np.uint32)  # a vector may reach past the end


@inlined
def make_room(counter: Counter, size: int) -> None:
    """In `joint` and `margin`, whose counts are given up."""
    counter.panel = -1
    if size + LANES > len(counter.joint):
        _widen(counter, 2 * size)


@kernel
def clear_joint(counter: Counter, size: int) -> None:
    make_room(counter, size)
    joint = counter.joint
    for place in range(size):
        joint[place] = 0


@compiled
def _widen(counter: Counter, size: int) -> None:
    counter.joint, counter.margin = _room(size), _room(size)


@kernel
def choose(counter: Counter, target: int, given: Ints) -> None:
    """Name the next grouping. It is not made until it is needed, which it may never be."""
    for place in range(len(given)):
        counter.path[place] = given[place]
    counter.path[len(given)] = target
    counter.depth = len(given) + 1
    forget_grouping(counter)


@kernel
def forget_grouping(counter: Counter) -> None:
    counter.has_bitsets = counter.has_numbers = counter.is_sorted = False
    counter.panel, counter.scan_end = -1, len(counter.arity)


@kernel
def target_of(counter: Counter) -> int:
    return counter.path[counter.depth - 1]


@kernel
def is_grouped(counter: Counter) -> bool:
    return counter.has_bitsets or counter.has_numbers


@kernel
def grouping_cost(counter: Counter) -> float:
    """On the whole table, were no cell empty."""
    cells = 1.0
    for level in range(counter.depth):
        cells *= counter.arity[counter.path[level]]
    return min(3 * cells * counter.overlap_cost, NUMBERING_COST * counter.rows)


@kernel
def make_grouping(counter: Counter) -> None:
    """Find the chosen strata and cells, and their sizes."""
    counter.has_bitsets = not len(counter.index.weights) and _group_bitsets(counter)
    if not counter.has_bitsets:
        number_rows(counter)
    stratum_of_cell, cell_size, size = counter.stratum_of_cell, counter.cell_size, 0
    stratum_size, last = counter.stratum_size, stratum_of_cell[0]
    for cell in range(counter.cells):
        size = (size if stratum_of_cell[cell] == last else 0) + cell_size[cell]
        last = stratum_of_cell[cell]
        stratum_size[last] = size
    counter.strata = last + 1


@kernel
def _group_bitsets(counter: Counter) -> bool:
    """Split one bitset of all rows by each variable in turn. Give up if cells get many."""
    old, new = counter.cell_bits, counter.spare_bits
    if counter.depth % 2:  # the two take turns, and the last level must land in `cell_bits`
        old, new = new, old
    state_bits, first_state = counter.index.state_bits, counter.index.first_state
    cell_size, stratum_of_cell = counter.cell_size, counter.stratum_of_cell
    state_of_cell, cells = counter.state_of_cell, 1
    most = min(len(old), 2 * ROW_COST * counter.rows / counter.overlap_cost)
    for level in range(counter.depth):
        variable = counter.path[level]
        first, arity, strata, cells = first_state[variable], counter.arity[variable], cells, 0
        if strata * arity > most or arity > MOST_MARKED:
            return False
        for stratum in range(strata):
            for state in range(arity):
                rows = state_bits[np.uint64(first + state)]
                size = intersect(old[stratum] if level else rows, rows, new[np.uint64(cells)])
                place = np.uint64(cells)  # an empty cell is overwritten by the next
                cell_size[place], stratum_of_cell[place], state_of_cell[place] = (
                    size,
                    stratum,
                    state,
                )
                cells += size > 0
        old, new = new, old
    counter.cells = cells
    return True


@kernel
def number_rows(counter: Counter) -> None:
    """Number each row's cell in mixed radix, closing the gaps when numbers outgrow the rows."""
    if counter.has_numbers:
        return
    numbers, rows = counter.cell_of_row, counter.index.codes.shape[1]
    for row in range(rows):
        numbers[row] = 0
    bound = 1
    for level in range(counter.depth):
        variable = counter.path[level]
        column, arity = counter.index.codes[variable], counter.arity[variable]
        for row in range(rows):
            numbers[row] = numbers[row] * np.uint32(arity) + column[row]
        bound *= arity
        if level == counter.depth - 1 or bound * counter.arity[counter.path[level + 1]] > rows:
            bound = _close_gaps(counter, bound, arity)
    counter.has_numbers = True


@kernel
def _close_gaps(counter: Counter, bound: int, arity: int) -> int:
    """Renumber the rows by the cells that occur. `arity` is that of the last digit."""
    clear_joint(counter, bound)
    numbers, tally, weights = counter.cell_of_row, counter.joint, counter.index.weights
    rows = counter.index.codes.shape[1]
    for row in range(rows):
        tally[numbers[row]] += weights[row] if len(weights) else 1
    cell_size, stratum_of_cell = counter.cell_size, counter.stratum_of_cell
    state_of_cell, cells, strata = counter.state_of_cell, 0, 0
    for first in range(0, bound, arity):
        cells_before = cells
        for state in range(arity):
            number, place = np.uint64(first + state), np.uint64(cells)
            size, tally[number] = tally[number], cells
            cell_size[place], stratum_of_cell[place], state_of_cell[place] = size, strata, state
            cells += size > 0
        strata += cells > cells_before
    if cells < bound:
        for row in range(rows):
            numbers[row] = tally[numbers[row]]
    counter.cells = cells
    return cells


@kernel
def sort_rows(counter: Counter) -> None:
    """By counting sort. The padding is the row after the last, which has no state."""
    if counter.is_sorted:
        return
    number_rows(counter)
    order, ends, numbers = counter.sorted_rows, counter.cell_end, counter.cell_of_row
    end = 0
    for cell in range(counter.cells):
        ends[cell] = end
        end += -(-int(np.int64(counter.cell_size[cell])) // ROWS_AT_ONCE) * ROWS_AT_ONCE
        for place in range(ROWS_AT_ONCE):
            order[np.uint64(end - 1 - place)] = counter.rows
    for row in range(counter.rows):
        cell = numbers[row]
        order[ends[cell]] = row
        ends[cell] += 1
    counter.is_sorted = True
