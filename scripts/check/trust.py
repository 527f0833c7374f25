#!/usr/bin/env python3
"""Scores warpwave's verdicts on faults that are hard to see. Needs pyarrow.

usage: trust.py MEASURE WARPWAVE PATH [-v]

twins        PATH is a corpus stem: `index --verify` on subtly wrong twins, and on right ones written differently
edits        PATH is a corpus stem: `score` on edited descriptors, metadata, waits and exits
ports        PATH is a folder: kinds of porting bug that people have reported, and their fixes
new-ports    the same folder's cases that need CDNA, buffer or matrix instructions
answers      PATH is a folder: replies with drafts, thoughts and tags around the answer
machine      PATH is a folder: `run` on listings whose third line states what the hardware gives

Prints one line per measure and exits 1 if any is under its target; -v lists every miss.
"""

import json
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from scoring import Measure, Tally, call, lines, run_measure, table

TARGETS = {
    "wrong_twins_not_same": 0.95,
    "wrong_twins_differ": 0.88,
    "right_twins_same": 0.90,
    "right_twins_not_accused": 0.97,
    "harmful_edits_not_same": 0.95,
}


def twins(warpwave: str, stem: str, scratch: Path, tally: Tally) -> None:
    call(warpwave, "index", f"{stem}.parquet", "-o", scratch / "index", "--verify")
    found = {(v["filename"], v["hip_symbol"]): v["verdict"] for v in table(scratch / "index", "verdicts")}
    for key in lines(f"{stem}.key.jsonl"):
        verdict, place = found.get((key["filename"], key["symbol"])), f"{key['symbol']} {key['kind']}: {key['why']}"
        if key["expect"] == "differs":
            tally.expect("wrong_twins_not_same", verdict in ("differs", "unknown"), True, place)
            tally.expect("wrong_twins_differ", verdict, "differs", place)
        else:
            tally.expect("right_twins_not_accused", verdict in ("same", "unknown"), True, place)
            tally.expect("right_twins_same", verdict, "same", place)


def edits(warpwave: str, stem: str, scratch: Path, tally: Tally) -> None:
    call(warpwave, "index", f"{stem}.parquet", "-o", scratch / "index")
    call(
        warpwave,
        "score",
        scratch / "index",
        f"{stem}.predictions.parquet",
        "-o",
        scratch / "scored",
        "--task",
        "sass-to-amdgcn",
    )
    found = {(s["prediction_id"], s["symbol"]): s["verdict"] for s in table(scratch / "scored", "scores")}
    for number, key in enumerate(lines(f"{stem}.predictions.key.jsonl")):
        verdict, place = found.get((number, key["symbol"])), f"{number} {key['kind']}: {key['why']}"
        if key["expect"] == "same":
            tally.expect("harmless_edits_same", verdict, "same", place)
        else:
            tally.expect("harmful_edits_not_same", verdict not in ("same", None), True, place)


def judge_port(warpwave: str, folder: Path, name: str, port: str, scratch: Path) -> tuple[str, bool]:
    """The verdict on one port of a program, and whether it got a warning or an error."""
    program = scratch / port
    program.mkdir()
    for stem, suffix in ((name, "cu"), (name, "sass"), (port, "hip"), (port, "s")):
        shutil.copy(folder / f"{stem}.{suffix}", program / f"k.{suffix}")
    call(warpwave, "index", program, "-o", scratch / f"{port}.out", "--verify")
    [verdict] = table(scratch / f"{port}.out", "verdicts")
    return verdict["verdict"], any(f["severity"] != "note" for f in table(scratch / f"{port}.out", "findings"))


def ports(warpwave: str, folder: str, scratch: Path, tally: Tally, new_instructions: bool = False) -> None:
    for key in lines(f"{folder}/expected.jsonl"):
        if key["new_instructions"] != new_instructions:
            continue
        verdict, is_warned = judge_port(warpwave, Path(folder), key["name"], key["name"], scratch)
        holds = {"flagged": verdict == "differs" or is_warned, "not_accused": verdict != "differs"}.get(
            key["expect"], verdict == key["expect"]
        )
        tally.expect("ports_judged_rightly", holds, True, f"{key['name']} is {verdict}: {key['why']}")
        if Path(folder, f"{key['name']}_fixed.s").exists():
            fixed = judge_port(warpwave, Path(folder), key["name"], f"{key['name']}_fixed", scratch)
            tally.expect("fixed_ports_same_without_warning", fixed, ("same", False), key["name"])


def answers(warpwave: str, folder: str, scratch: Path, tally: Tally) -> None:
    call(warpwave, "index", f"{folder}/program", "-o", scratch / "index")
    call(
        warpwave,
        "score",
        scratch / "index",
        f"{folder}/predictions.jsonl",
        "-o",
        scratch / "scored",
        "--task",
        "sass-to-amdgcn",
    )
    found = {s["prediction_id"]: s["verdict"] for s in table(scratch / "scored", "scores")}
    for number, key in enumerate(lines(f"{folder}/expected.jsonl")):
        tally.expect("answers_found", found.get(number), key["expect"], f"{number} {key['why']}")


def machine(warpwave: str, folder: str, scratch: Path, tally: Tally) -> None:
    for listing in sorted(Path(folder).glob("*.s")):
        [(threads, right)] = re.findall(r"Launch: (\d+) thread.*\n; Right: (\w+)", listing.read_text())
        launch = {"grid": [1], "block": [int(threads)], "arguments": [{"type": "uint32", "count": 256}]}
        (scratch / "launch.json").write_text(json.dumps(launch))
        done = subprocess.run(
            [warpwave, "run", listing, scratch / "launch.json", "--json"], capture_output=True, text=True
        )
        if not done.stdout:
            sys.exit(f"run fails: {(done.stderr.strip().splitlines() or [''])[0][:160]}")
        ran = json.loads(done.stdout)
        if right == "undefined":
            tally.expect("hazards_flagged", bool(ran["hazards"]), True, listing.name)
        else:
            tally.expect(
                "values_right", (ran["stop"], ran["arguments"][0]["values"][0]), (None, int(right, 16)), listing.name
            )


MEASURES: dict[str, Measure] = {
    "twins": twins,
    "edits": edits,
    "ports": ports,
    "new-ports": partial(ports, new_instructions=True),
    "answers": answers,
    "machine": machine,
}

if __name__ == "__main__":
    sys.exit(run_measure(__doc__, MEASURES, TARGETS))
