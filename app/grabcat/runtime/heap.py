"""Giving freed memory back to the system."""

import ctypes
import platform


def trim_heap() -> None:
    """Return freed memory to the operating system.

    glibc keeps the memory that a thread has freed for that thread. Without trimming, the peak
    memory of different jobs would add up, even if they never ran at the same time.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
