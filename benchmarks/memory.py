"""The peak memory of a server's process."""

import threading
from contextlib import contextmanager, suppress

import psutil


@contextmanager
def peak_memory(server):
    """Yields a function that gives the most resident memory seen so far, as text."""
    process, done, peak = psutil.Process(server.process.pid), threading.Event(), 0

    def watch():
        nonlocal peak
        with suppress(psutil.NoSuchProcess):
            while not done.wait(0.02):
                peak = max(peak, process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield lambda: f"{peak / 2**30:.2f} GB"
    finally:
        done.set()
