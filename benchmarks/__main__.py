import os
import platform
import sys
from importlib import import_module

SUITES = (
    "kmeans",
    "hac",
    "mixtures",
    "ranges",
    "quantize",
    "quality",
    "waits",
    "studio",
    "subject",
    "batch",
    "clicks",
    "matting",
    "alpha",
    "lab",
    "sweep",
    "load",
    "live",
    "huge",
    "kills",
)
# These need PyTorch, so they run only when named.
LEARNED_SUITES = {
    "learned": ("learned", "run"),
    "learned-clicks": ("learned", "clicks"),
    "learned-speed": ("learned", "speed"),
}
KNOWN = {name: (name, "run") for name in SUITES} | LEARNED_SUITES

# These pin OpenBLAS to older instructions on some machines, which would slow the peers.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)

chosen = sys.argv[1:] or SUITES
if unknown := set(chosen) - set(KNOWN):
    sys.exit(f"No benchmark is called {', '.join(unknown)}. Use {', '.join(KNOWN)}.")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for suite in chosen:
    module, function = KNOWN[suite]
    getattr(import_module(f"benchmarks.{module}"), function)()
