#!/usr/bin/env python3
"""Scores what warpwave says about kernels' behaviour against a corpus's keys. Needs pyarrow.

usage: behaviour.py {verify,score,align} WARPWAVE CORPUS_STEM [-v]

verify  `index --verify` on the sound rows, and on the rows with a mutant's AMDGCN in place of their own
score   `score` on CORPUS_STEM.predictions.parquet
align   `index --align` against the source lines in CORPUS_STEM.lines.jsonl

Prints one line per measure and exits 1 if any is under its target; -v lists every miss.
"""

import random
import re
import sys
from collections import defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from scoring import MUTANTS, Record, Tally, call, lines, run_measure, table

TARGETS = {
    "sound_pairs_same": 0.93,
    "sound_pairs_not_accused": 0.98,
    "mutants_caught": 0.92,
    "right_ones_same": 0.90,
    "right_ones_not_accused": 0.98,
    "unassemblable_called_invalid": 0.98,
    "broken_not_same": 0.98,
    "memory_linked": 0.92,
    "float_linked": 0.80,
    "links_right": 0.90,
}
# A long kernel must not outweigh the others.
MOST_PER_PAIR = 50
# Kinds of work that both compilers must spell out, with their opcodes.
WORK = {
    "load": {"sass": "LDG", "amdgcn": r"global_load.*"},
    "store": {"sass": "STG", "amdgcn": r"global_store.*"},
    "shared_load": {"sass": "LDS", "amdgcn": r"ds_load.*"},
    "shared_store": {"sass": "STS", "amdgcn": r"ds_store.*"},
    "atomic": {"sass": "ATOM[GS]?|RED", "amdgcn": r"(global|flat)_atomic.*|ds_(add|sub|min|max|and|x?or|inc|cmpst).*"},
    "barrier": {"sass": "BAR", "amdgcn": "s_barrier"},
    "float": {"sass": "[FD](FMA|ADD|MUL)", "amdgcn": r"v_(dual_)?(fma|fmac|fmaak|fmamk|add|sub|subrev|mul)_f(32|64).*"},
}


def verdicts(warpwave: str, corpus: Path | str, out: Path) -> dict[tuple[int, str], str]:
    call(warpwave, "index", corpus, "-o", out, "--verify")
    return {(v["row_id"], v["hip_symbol"]): v["verdict"] for v in table(out, "verdicts")}


def verify(warpwave: str, stem: str, scratch: Path, tally: Tally) -> None:
    sound = verdicts(warpwave, f"{stem}.parquet", scratch / "sound")
    rows = {row["filename"]: (row_id, row) for row_id, row in enumerate(pq.read_table(f"{stem}.parquet").to_pylist())}
    for key in lines(f"{stem}.key.jsonl"):
        row_id, row = rows[key["filename"]]
        for twins in (k for k in key["kernels"] if k["cuda"] and k["hip"]):
            verdict, place = (
                sound.get((row_id, twins["hip"]["symbol"])),
                f"{key['program']} {twins['hip']['symbol'][:80]}",
            )
            tally.expect("sound_pairs_not_accused", verdict in ("same", "unknown"), True, place)
            # The listing lacks what constant bank 2 holds.
            if (
                "c[0x2]"
                not in row["cuda_device"]
                .partition(f"Function : {twins['cuda']['symbol']}\n")[2]
                .partition("Function : ")[0]
            ):
                tally.expect("sound_pairs_same", verdict, "same", place)
    texts = pq.read_table(f"{stem}.predictions.parquet")["prediction"].to_pylist()
    mutants = [
        (key, text)
        for key, text in zip(lines(f"{stem}.predictions.key.jsonl"), texts, strict=True)
        if key["kind"] in MUTANTS
    ]
    pq.write_table(
        pa.Table.from_pylist([{**rows[key["filename"]][1], "hip_device": text} for key, text in mutants]),
        scratch / "mutants.parquet",
    )
    found = verdicts(warpwave, scratch / "mutants.parquet", scratch / "mutants")
    for row_id, (key, _) in enumerate(mutants):
        if runnable := [s for s in key["symbols"] if sound.get((rows[key["filename"]][0], s)) == "same"]:
            tally.expect(
                "mutants_caught",
                any(found.get((row_id, s)) == "differs" for s in runnable),
                True,
                f"{key['program']} {key['note']}",
            )


def score(warpwave: str, stem: str, scratch: Path, tally: Tally) -> None:
    call(warpwave, "index", f"{stem}.parquet", "-o", scratch / "index")
    call(warpwave, "score", scratch / "index", f"{stem}.predictions.parquet", "-o", scratch / "scored")
    found = {(s["prediction_id"], s["symbol"]): s["verdict"] for s in table(scratch / "scored", "scores")}
    keys = lines(f"{stem}.predictions.key.jsonl")
    runs = {
        (key["filename"], s)
        for number, key in enumerate(keys)
        if key["kind"] in ("-O1", "-O3")
        for s in key["symbols"]
        if found.get((number, s)) == "same"
    }
    for number, key in enumerate(keys):
        place = f"{key['program']} {key['kind']} {key.get('note', '')}"
        got = {symbol: found.get((number, symbol)) for symbol in key["symbols"]}
        for symbol, verdict in got.items():
            if key["kind"] == "reply":
                tally.expect("the_reference_itself_same", verdict, "same", f"{place} {symbol[:80]}")
            elif key["expect"] == "same":
                tally.expect("right_ones_same", verdict, "same", f"{place} {symbol[:80]}")
                tally.expect("right_ones_not_accused", verdict in ("same", "unknown"), True, f"{place} {symbol[:80]}")
            elif key["expect"] == "invalid":
                tally.expect("unassemblable_called_invalid", verdict, "invalid", place)
            elif key["kind"] not in MUTANTS:
                tally.expect("broken_not_same", verdict in ("differs", "unknown"), True, place)
            if key["expect"] != "invalid":
                tally.expect("assemblable_not_called_invalid", verdict != "invalid", True, place)
        if key["kind"] in MUTANTS and (runnable := [s for s in got if (key["filename"], s) in runs]):
            tally.expect("mutants_caught", any(got[s] == "differs" for s in runnable), True, place)


def work(opcode: str, isa: str) -> str | None:
    return next((kind for kind, patterns in WORK.items() if re.fullmatch(patterns[isa], opcode)), None)


def judge_links(pair: Record, links: dict[int, set[int]], tally: Tally) -> None:
    """A link is right if its ends share a source line. An instruction counts if both sides do such work there."""
    amd = [(work(opcode, "amdgcn"), line) for opcode, line in pair["amdgcn"]]
    counted = [
        (at, kind, line)
        for at, (opcode, line) in enumerate(pair["sass"])
        if line and (kind := work(opcode, "sass")) and (kind, line) in amd
    ]
    for at, kind, line in random.Random(0).sample(counted, min(len(counted), MOST_PER_PAIR)):
        place = f"{pair['program']} {pair['cuda_symbol'][:60]} {kind} at {at}"
        tally.expect(
            "float_linked" if kind == "float" else "memory_linked",
            any(amd[twin] == (kind, line) for twin in links[at]),
            True,
            place,
        )
        if known := [amd[twin][1] == line for twin in links[at] if amd[twin][1]]:
            tally.expect("links_right", all(known), True, place)


def align(warpwave: str, stem: str, scratch: Path, tally: Tally) -> None:
    call(warpwave, "index", f"{stem}.parquet", "-o", scratch / "index", "--align")
    links: dict[tuple[str, str], dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for link in table(scratch / "index", "alignments"):
        links[link["filename"], link["cuda_symbol"]][link["sass_index"]].add(link["amdgcn_index"])
    for pair in lines(f"{stem}.lines.jsonl"):
        judge_links(pair, links[pair["filename"], pair["cuda_symbol"]], tally)


if __name__ == "__main__":
    sys.exit(run_measure(__doc__, {"verify": verify, "score": score, "align": align}, TARGETS))
