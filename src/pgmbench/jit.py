"""The two decorators behind all compiled code: `compiled` for functions, `struct` for state."""

import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, dataclass_transform

import numba
from numba.core import event, types
from numba.core.compiler_lock import global_compiler_lock
from numba.experimental import structref
from platformdirs import user_cache_path

from pgmbench.sources import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class")

CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("pgmbench"))


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the machine code on disk.

    Numba's own cache misses an edit to a callee in another file, so the folder is named after
    all the source that the function's module imports. Numba itself keeps CPUs apart within it.
    """
    folder = CACHE / "compiled" / fingerprint(function.__module__)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(
            function, cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True
        )
    finally:
        numba.config.CACHE_DIR = users_folder
    if not numba.config.DISABLE_JIT:
        dispatcher.compile = _one_at_a_time(dispatcher.compile)
    return cast(Function, dispatcher)


def _one_at_a_time(compile_for: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Numba takes no lock on its cache, and jobs that start together would all compile."""

    def locked(signature: tuple[types.Type, ...]) -> Any:
        with global_compiler_lock, _lock(), event.install_listener("numba:compile", _Notice()):
            # Otherwise each constant passed as an argument gets a version of its own.
            return compile_for(tuple(map(types.unliteral, signature)))

    return locked


@cache
def _lock() -> Any:
    from filelock import FileLock

    return FileLock(CACHE / "compiled" / "lock")


class _Notice(event.Listener):
    """Explains the wait, once in a process."""

    given = False

    def on_start(self, event: object) -> None:
        if not _Notice.given:
            _Notice.given = True
            logging.getLogger("pgmbench").warning("Compiling; later runs will not need to.")

    def on_end(self, event: object) -> None:
        pass


class _StructType(types.StructRef):
    def preprocess_fields(self, fields: Any) -> Any:
        return tuple((name, types.unliteral(kind)) for name, kind in fields)


@dataclass_transform()
def struct(fields: type[Class]) -> type[Class]:
    """Turn a class of annotated fields into a mutable record, passed by reference.

    Compiled code builds it and uses its fields. Python code can only pass it on.
    """
    name, module = fields.__name__, fields.__module__
    # Both classes must be importable by name, as Numba pickles them into its cache.
    kind = type(name, (_StructType,), {"__module__": module, "__qualname__": f"{name}.kind"})
    proxy = type(
        name,
        (structref.StructRefProxy,),
        {"__module__": module, "__doc__": fields.__doc__, "kind": kind},
    )
    structref.define_proxy(proxy, structref.register(kind), list(fields.__annotations__))
    return cast(type[Class], proxy)
