"""Decorators that compile a function with Numba. Such a function is called a kernel."""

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
from numba.core.runtime.nrt import rtsys
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on the first call, cache the result on disk, and run without the GIL.

    Never use `parallel=True`. Without OpenMP, the process aborts if two threads run such kernels at
    the same time.
    """
    return _compile(function, fastmath=False)


def approximate_kernel(function: Function) -> Function:
    """Like `kernel`, but faster. The last bits of a result may differ between processors."""
    return _compile(function, fastmath={"contract", "nsz", "arcp"})


def summing_kernel(function: Function) -> Function:
    """Like `approximate_kernel`, but it may also reorder additions, so sums can use SIMD."""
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
    # Numba's cache does not notice when a kernel calls another that has changed in another file. So
    # we put a checksum of the called kernels' files into the name under which this one is cached.
    named: list[Any] = [function.__globals__.get(name) for name in function.__code__.co_names]
    if callees := [callee.py_func for callee in named if is_jitted(callee)]:
        marks = (Path(inspect.getfile(f)).read_bytes() + f.__qualname__.encode() for f in callees)
        function.__qualname__ += f"_{zlib.crc32(b''.join(marks)):08x}"
    # Inlining lets Numba drop the atomic reference counts that a call makes for each array.
    options = {"nogil": True, "forceinline": True, "error_model": "numpy"}
    compiled = numba.jit(fastmath=fastmath, **options)(function)  # type: ignore[call-overload]
    with suppress(RuntimeError):  # no cache folder is writable, so every start compiles
        compiled._cache = _SelfMendingCache(function)
    return cast(Function, compiled)


class _SelfMendingCache(FunctionCache):
    """Numba's disk cache, but a damaged file or a full disk causes a recompile, not an error."""

    def load_overload(self, sig: object, target_context: object) -> Any:
        try:
            # Numba's own method first imports all that compiling needs, which is slow. Compiled
            # code needs only Numba's memory manager.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:  # unpickling raises errors of many kinds
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]
