"""One budget from which heavy jobs reserve their memory."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from grabcat.runtime.cancel import check_cancelled

# Jobs this small never wait, so a click is not held up by someone's huge export.
_NEGLIGIBLE = 64 * 2**20


class MemoryBudget:
    def __init__(self, total: int) -> None:
        self._total = self._free = total
        self._changed = threading.Condition()

    @contextmanager
    def reserve(self, amount: int) -> Iterator[None]:
        """Wait until `amount` bytes are free. A job larger than the whole budget runs alone."""
        amount = 0 if amount <= _NEGLIGIBLE else min(amount, self._total)
        with self._changed:
            while not self._changed.wait_for(lambda: self._free >= amount, timeout=0.05):
                check_cancelled()
            self._free -= amount
        try:
            yield
        finally:
            with self._changed:
                self._free += amount
                self._changed.notify_all()
