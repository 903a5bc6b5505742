"""A memory-bounded cache that computes each value once, however many threads ask."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from cachetools import LRUCache

from grabcat.runtime.cancel import check_cancelled, holding

Value = TypeVar("Value")
Key = tuple[Hashable, ...]

_OVERHEAD = 500


def size_of(value: object) -> int:
    """Estimate the bytes in an array, a byte string, a tuple of them or anything with `nbytes`."""
    if isinstance(value, tuple):
        return sum(map(size_of, value))
    return len(value) if isinstance(value, bytes) else getattr(value, "nbytes", 0)


class Cache:
    """Drops the least recently used values when they take more than `capacity` bytes.

    The first item of a key says where the value came from, such as a stored file's id. `forget`
    uses it to drop all the values from one source.
    """

    def __init__(self, capacity: float = float("inf")) -> None:
        self._values: LRUCache[Key, Any] = LRUCache(capacity, lambda v: size_of(v) + _OVERHEAD)
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[Key, threading.Semaphore] = WeakValueDictionary()

    def get(self, key: Key, compute: Callable[[], Value]) -> Value:
        with self._lock:
            turn = self._turns.setdefault(key, threading.Semaphore())
        with holding(turn):
            with self._lock:
                if key in self._values:
                    return cast(Value, self._values[key])
            check_cancelled()
            value = compute()
            self.put(key, value)
            return value

    def put(self, key: Key, value: object) -> None:
        with self._lock:
            if size_of(value) + _OVERHEAD <= self._values.maxsize:
                self._values[key] = value

    def peek(self, key: Key) -> Any:
        """Return the cached value or None, without computing it."""
        with self._lock:
            return self._values.get(key)

    def __contains__(self, key: Key) -> bool:
        with self._lock:
            return key in self._values

    def forget(self, source: Hashable) -> None:
        with self._lock:
            for key in [key for key in self._values if key[0] == source]:
                del self._values[key]
