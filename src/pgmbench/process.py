"""Keeping the start and the end of a process short."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def brief_process() -> Iterator[None]:
    """Numba and pandas make some 300,000 objects that are never garbage. Searching them, during
    the imports and again at the exit, would take a third of a small command's time."""
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.freeze()
