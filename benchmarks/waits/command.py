"""The waits for whole commands, from starting the process to its end."""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial

from benchmarks.waits.cases import Wait


@contextmanager
def session():
    with tempfile.TemporaryDirectory() as folder:
        yield partial(use, folder)


def use(folder, case, timed):
    photo = case.photo
    commands = {
        Wait.START: ["--version"],
        Wait.SEGMENT: ["segment", photo, "-o", "out.png"],
        Wait.SEGMENT_COURSE: ["segment", photo, "--preset=course", "--method=hac", "-o", "out.png"],
        Wait.VIEW: ["segment", photo, "--view", "outlines", "-o", "out.png"],
        Wait.CUT_OUT: ["cutout", photo, "-o", "out.png"],
        Wait.COMPOSITE: ["cutout", photo, "--background", photo, "-o", "out.jpg"],
        Wait.FOLDER: ["cutout", case.folder, "-o", "out"],
        Wait.QUANTIZE: ["quantize", photo, "-o", "out.gif"],
        Wait.SWEEP: ["evaluate", case.dataset],
    }
    for wait, arguments in commands.items():
        with timed(wait):
            command = [sys.executable, "-m", "grabcat", *arguments]
            subprocess.run(command, cwd=folder, capture_output=True, check=True)
