"""Timing, and printing results as Markdown tables."""

import time


def best_time(work, repeats=5, budget=6, rest=0.3):
    """The least seconds of a few runs, and the result. Slow work is repeated less."""
    time.sleep(rest)  # the previous contender's idle threads spin for a while
    times = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def table(title, *headings):
    print(f"\n### {title}\n")
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
