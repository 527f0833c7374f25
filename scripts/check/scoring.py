"""What the scorers share: reading tables and keys, calling warpwave, and counting hits against a target."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

Record = dict[str, Any]

# The kinds of prediction in a key that were compiled from a source with one planted fault.
MUTANTS = {"barrier", "function", "constant", "operator", "bound", "axis"}


def table(output: Path | str, name: str) -> list[Record]:
    records: list[Record] = pq.read_table(Path(output, name)).to_pylist()
    return records


def lines(path: Path | str) -> list[Record]:
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def call(*argv: object, text: str | None = None) -> str:
    """What a command prints, given `text` as its input. The scorer ends if the command fails."""
    done = subprocess.run(list(map(str, argv)), input=text, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{argv[1]} fails: {done.stderr.strip()[:300]}")
    return done.stdout


def assembler_command(arch: str, assembler: str = "llvm-mc-19", output: Path | str = os.devnull) -> list[str]:
    """The command that assembles the AMDGCN on its standard input."""
    return [assembler, "-triple=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-filetype=obj", "-o", str(output)]


class Tally:
    """Counts the hits of each measure. A measure without a target must have no miss."""

    def __init__(self, targets: Mapping[str, float], verbose: bool) -> None:
        self.targets = targets
        self.verbose = verbose
        self.hits: Counter[str] = Counter()
        self.tries: Counter[str] = Counter()

    def expect(self, measure: str, got: object, want: object, where: str) -> None:
        self.tries[measure] += 1
        self.hits[measure] += got == want
        if got != want and self.verbose:
            print(f"miss {measure} {where}: got {got!r}, want {want!r}")

    def finish(self) -> int:
        """Prints each measure, and gives the exit status."""
        short = []
        for measure, tries in self.tries.items():
            figure = f"{measure} {self.hits[measure]}/{tries}"
            target = self.targets.get(measure, 1.0)
            print(f"{figure} (target {target:.0%})")
            if self.hits[measure] < target * tries:
                short.append(figure)
        print("short: " + ", ".join(short) if short else f"all {len(self.tries)} measures hold")
        return bool(short) or not self.tries


# It takes the command, the path of its data, an empty folder and the tally.
Measure = Callable[[str, str, Path, Tally], None]


def run_measure(description: str, measures: Mapping[str, Measure], targets: Mapping[str, float]) -> int:
    """Runs the measure that the command line names."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("warpwave")
    parser.add_argument("path")
    parser.add_argument("-v", "--verbose", action="store_true")
    args = parser.parse_args()
    tally = Tally(targets, args.verbose)
    with tempfile.TemporaryDirectory() as scratch:
        measures[args.measure](args.warpwave, args.path, Path(scratch), tally)
    return tally.finish()
