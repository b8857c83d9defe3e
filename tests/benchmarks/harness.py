"""Timing, memory and table helpers for the benchmarks."""

import os
import time
import tracemalloc


def processor_time():
    """The seconds that this process and its finished children have spent."""
    return time.process_time() + sum(os.times()[2:4])


def best_time(work, repeats=3, clock=time.perf_counter):
    """The least time of `repeats` calls, and the last result."""
    times = []
    for _ in range(repeats):
        start = clock()
        result = work()
        times.append(clock() - start)
    return min(times), result


def peak_bytes(work):
    """The most memory that Python and NumPy held at once for one call."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def header(*titles):
    """Start a Markdown table."""
    print()
    row(*titles)
    print("|" + "---|" * len(titles))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def seconds(value):
    return f"{value:.3g} s"
