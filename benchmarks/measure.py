"""Runs a command, and reports its time and the peak memory of all its processes together.

./run python benchmarks/measure.py snakemake --cores 8 results/table3.csv
"""

import os
import sys
import time
from contextlib import suppress

import psutil

_SECONDS_BETWEEN_SAMPLES = 0.25


def resident_bytes(process: psutil.Process) -> int:
    """Shared libraries count once for each process, so this is an upper bound."""
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total


def main() -> None:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(sys.argv[1:])
    while process.poll() is None:
        peak = max(peak, resident_bytes(process))
        time.sleep(_SECONDS_BETWEEN_SAMPLES)
    seconds, times = time.perf_counter() - start, os.times()
    print(
        f"{seconds:.1f} s, {times.children_user + times.children_system:.0f} CPU s, peak {peak / 1e9:.2f} GB"
    )
    sys.exit(process.returncode)


if __name__ == "__main__":
    main()
