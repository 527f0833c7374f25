#!/usr/bin/env python3
"""Times `warpwave index` beside the floor and the peers: interleaved, best of three.

usage: race.py WARPWAVE SHARD_DIR [THREADS]

Exits 1 unless warpwave is within FLOOR_RATIO of the floor, ahead of both peers, and under MEMORY_MIB.
"""

import os
import sys
import tempfile
from pathlib import Path

from timing import Cost, cost_of

FLOOR_RATIO = 2.0
MEMORY_MIB = 1024


def main(warpwave: str, shards: str, threads: str = str(os.cpu_count())) -> int:
    peers = str(Path(__file__).with_name("peers.py"))
    runs: dict[str, list[Cost]] = {name: [] for name in ("warpwave", "floor", "python", "duckdb")}
    for _ in range(3):
        with tempfile.TemporaryDirectory() as scratch:
            runs["warpwave"].append(cost_of(warpwave, "index", shards, "-o", f"{scratch}/out", "--threads", threads))
        for peer in list(runs)[1:]:
            runs[peer].append(cost_of(sys.executable, peers, peer, shards, threads))
    best = {name: min(run.wall_seconds for run in taken) for name, taken in runs.items()}
    peak = {name: max(run.peak_mib for run in taken) for name, taken in runs.items()}
    for name in runs:
        print(f"{name:9}{best[name]:8.2f} s{peak[name]:8.0f} MiB")
    ours = best["warpwave"]
    print(
        f"{ours / best['floor']:.2f}x the floor's time; {best['python'] / ours:.1f}x python's speed; "
        f"{best['duckdb'] / ours:.1f}x duckdb's; {peak['warpwave']:.0f} MiB"
    )
    return not (
        ours <= FLOOR_RATIO * best["floor"]
        and ours < min(best["python"], best["duckdb"])
        and peak["warpwave"] <= MEMORY_MIB
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
