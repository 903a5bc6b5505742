"""Starting the `grabcat` command as a process of its own."""

import atexit
import codecs
import gc
import io
import os
import sys

from grabcat.cli import main


def _plain_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    plain = {"×": "x", "–": "-", "’": "'", "“": '"', "”": '"'}
    return plain.get(error.object[error.start], "?"), error.start + 1


def launch() -> None:
    # Our matrices are small, and idle BLAS threads would take processor time from our threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Numba creates many objects. Freezing them skips a slow garbage collection at exit.
    atexit.register(gc.freeze)
    # On Windows, piped or redirected output uses a code page that lacks most characters.
    codecs.register_error("plain", _plain_text)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain")
    main(prog_name="grabcat")


if __name__ == "__main__":
    launch()
