"""Starting the `grabcat` command as a process of its own."""

import atexit
import gc
import os

from grabcat.cli import main


def launch() -> None:
    # Our matrices are small, and BLAS's idle threads would spin against ours.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Numba's modules make a great many objects, which need not be swept on the way out.
    atexit.register(gc.freeze)
    main(prog_name="grabcat")


if __name__ == "__main__":
    launch()
