"""Every feature through each interface that offers it, on a small and a large input."""

import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measure import row, table
from benchmarks.waits import api, command, page, python
from benchmarks.waits.cases import Wait, make_cases
from grabcat.runtime.wording import duration

INTERFACES = {"Python": python, "command": command, "API": api, "page": page}
ROUNDS = 3


def run(interfaces=INTERFACES):
    seconds = defaultdict(list)

    @contextmanager
    def timed(interface, case, wait):
        start = time.perf_counter()
        yield
        seconds[wait, interface, case.name].append(time.perf_counter() - start)

    def cell(wait, interface):
        found = (seconds[wait, interface, case.name] for case in cases)
        return " / ".join(duration(median(times)) for times in found if times)

    with tempfile.TemporaryDirectory() as folder:
        cases = make_cases(Path(folder))
        for name, interface in interfaces.items():
            with interface.session() as use:
                for case in cases:
                    for _ in range(ROUNDS):
                        use(case, partial(timed, name, case))
    table("Every wait, small / large", "wait", *interfaces)
    for wait in Wait:
        row(wait, *(cell(wait, interface) for interface in interfaces))
