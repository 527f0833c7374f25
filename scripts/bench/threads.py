#!/usr/bin/env python3
"""Times `warpwave index` on one thread and on two: interleaved, best and median of seven.

usage: threads.py WARPWAVE SHARD_DIR

Two one-thread jobs at once show the most that the machine's two cores can give.
"""

import statistics
import subprocess
import sys
import tempfile
import time

CASES = {"one thread": (1, 1), "two threads": (1, 2), "two jobs of one thread": (2, 1)}
ROUNDS = 7


def seconds_per_job(warpwave: str, shards: str, jobs: int, threads: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        command = [warpwave, "index", shards, "-q", "--threads", str(threads), "-o"]
        start = time.perf_counter()
        children = [subprocess.Popen([*command, f"{scratch}/{job}"], stdout=subprocess.DEVNULL) for job in range(jobs)]
        if any([child.wait() for child in children]):
            sys.exit(f"failed: {' '.join(command)}")
        return (time.perf_counter() - start) / jobs


def main(warpwave: str, shards: str) -> None:
    rounds = [{name: seconds_per_job(warpwave, shards, *case) for name, case in CASES.items()} for _ in range(ROUNDS)]
    for summary in (min, statistics.median):
        times = {name: summary([taken[name] for taken in rounds]) for name in CASES}
        for name, seconds in times.items():
            print(f"{summary.__name__:7}{name:23}{seconds:6.2f} s{times['one thread'] / seconds:6.2f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
