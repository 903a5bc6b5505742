"""The one way a function becomes a Numba kernel."""

import inspect
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.event import Event, Listener, install_listener
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and run without the GIL.

    Never `parallel=True`: where OpenMP is absent, two threads in such kernels abort the process.
    """
    return _compile(function, fastmath=False)


def approximate_kernel(function: Function) -> Function:
    """A kernel whose last bits may differ between processors, in return for speed."""
    return _compile(function, fastmath={"contract", "nsz", "arcp"})


def summing_kernel(function: Function) -> Function:
    """An approximate kernel that may also add in any order, so that its sums become vectors."""
    return _compile(function, fastmath={"contract", "nsz", "arcp", "reassoc"})


@contextmanager
def announcing_compiles(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` when the first kernel that is not on disk begins to compile."""
    once = cache(announce)

    class Announcer(Listener):
        def on_start(self, event: Event) -> None:
            once()

        def on_end(self, event: Event) -> None:
            pass

    with install_listener("numba:compile", Announcer()):
        yield


def _compile(function: Function, fastmath: bool | set[str]) -> Function:
    # Numba's cache misses a changed callee in another file, so the callees enter the cache's name.
    named: list[Any] = [function.__globals__.get(name) for name in function.__code__.co_names]
    if callees := [callee.py_func for callee in named if is_jitted(callee)]:
        marks = (Path(inspect.getfile(f)).read_bytes() + f.__qualname__.encode() for f in callees)
        function.__qualname__ += f"_{zlib.crc32(b''.join(marks)):08x}"
    # Inlining lets Numba drop the atomic reference counts that a call makes for each array.
    options = {"nogil": True, "forceinline": True, "error_model": "numpy"}
    compiled = numba.jit(fastmath=fastmath, **options)(function)  # type: ignore[call-overload]
    with suppress(RuntimeError):  # no folder can be written, so each start compiles
        compiled._cache = _SelfMendingCache(function)
    return cast(Function, compiled)


class _SelfMendingCache(FunctionCache):
    """What `cache=True` gives, except that a damaged file or a full disk only costs a compile."""

    def load_overload(self, sig: object, target_context: object) -> Any:
        try:
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # unpickling raises errors of many kinds
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]
