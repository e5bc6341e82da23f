"""The decorators behind all compiled functions: `compiled`, and `kernel` for the innermost."""

import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path

from pgmbench.sources import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("pgmbench"))


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the machine code on disk."""
    return _compile(function, counts_references=True)


def kernel(function: Function) -> Function:
    """`compiled` without reference counting, which can take longer than a whole test.

    A kernel cannot make an array or assign one to a field, and must not call for a new one.
    """
    return _compile(function, counts_references=False)


def _compile(function: Function, counts_references: bool) -> Function:
    # Numba's own cache misses an edit to a callee in another file, so the folder is named after
    # all the source that the function's module imports. Numba itself keeps CPUs apart within it.
    folder = CACHE / "compiled" / fingerprint(function.__module__)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(
            function,
            cache=True,
            nogil=True,
            error_model="numpy",
            no_cfunc_wrapper=True,
            _nrt=counts_references,
        )
    finally:
        numba.config.CACHE_DIR = users_folder
    if not numba.config.DISABLE_JIT:
        dispatcher.compile = _one_at_a_time(dispatcher.compile, folder)
    return cast(Function, dispatcher)


def _one_at_a_time(compile_for: Callable[[Any], Any], folder: Path) -> Callable[[Any], Any]:
    """Numba takes no lock on its cache, and jobs that start together would all compile.

    A module waits only for those that it imports, so these locks cannot deadlock.
    """

    def locked(signature: tuple[types.Type, ...]) -> Any:
        lock, notice = (
            _lock(folder, os.getpid()),
            event.install_listener("numba:compile", _Notice()),
        )
        with global_compiler_lock, lock, notice:
            # Otherwise each constant passed as an argument gets a version of its own.
            return compile_for(tuple(map(types.unliteral, signature)))

    return locked


@cache
def _lock(folder: Path, process: int) -> Any:
    """A forked process needs a lock object of its own."""
    from filelock import FileLock

    return FileLock(folder / "lock")


class _Notice(event.Listener):
    """Explains the wait, once in a process."""

    given = False

    def on_start(self, event: object) -> None:
        if not _Notice.given:
            _Notice.given = True
            logging.getLogger("pgmbench").warning("Compiling; later runs will not need to.")

    def on_end(self, event: object) -> None:
        pass
