#!/usr/bin/env python3
"""Compares `score` with llvm-mc-19 on seeded edits of a corpus's directives, descriptors and metadata.

usage: directives.py WARPWAVE CORPUS.parquet... [--edits N] [--seed N] [-v]

For each AMD target, prints how often `invalid` disagrees with the assembler. Needs pyarrow.
Exits 1 if a text that the assembler refuses is `same`; -v lists each disagreement.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import pyarrow.parquet as pq
from scoring import assembler_command

ROWS_PER_TARGET = 3
ODD_VALUES = "0 1 2 3 4 6 15 16 17 31 32 64 103 256 257 513 65536 4294967296 -1 0x10 2*4 1.5 true none".split()
ODD_FIELDS = (
    "accum_offset tg_split wavefront_size32 shared_vgpr_count enable_private_segment reserve_flat_scratch ieee_mode "
    "reserve_xnack_mask user_sgpr_private_segment_buffer user_sgpr_flat_scratch_init user_sgpr_kernarg_preload_length "
    "system_sgpr_private_segment_wavefront_offset round_robin_scheduling memory_ordered dx10_clamp vgpr_count"
).split()


def edited(listing: str, chance: random.Random) -> tuple[str, str]:
    """The listing with one line that is no instruction changed, and a note of the change."""
    lines = listing.split("\n")
    metadata = next(at for at, line in enumerate(lines) if ".amdgpu_metadata" in line)
    fields = [at for at, line in enumerate(lines) if line.startswith("\t\t.amdhsa_")]
    # A wrong first line is taken for the prose before a listing.
    directives = [at for at in range(1, metadata) if re.match(r"\t\.|[^\s;]+:", lines[at])]
    at = chance.choice(chance.choice([fields, directives, list(range(metadata, len(lines) - 1))]))
    old = lines[at].split(";")[0].rstrip()
    cut = chance.randrange(len(old) + 1)
    new = chance.choice(
        [
            "",
            f"{old}\n{old}",
            old[:cut],
            old[:cut] + old[cut + 1 :],
            old[:cut] + "x" + old[cut:],
            "  " + old,
            *[re.sub(r"[^\s,]+$", chance.choice(ODD_VALUES), old)] * 4,
            f"{old}\n\t\t.amdhsa_{chance.choice(ODD_FIELDS)} {chance.choice(ODD_VALUES[:6])}",
        ]
    )
    lines[at] = new
    return "\n".join(lines), f"{old!r} as {new!r}"


def assembles(listing: str, arch: str) -> bool:
    return subprocess.run(assembler_command(arch), input=listing, text=True, capture_output=True).returncode == 0


def smallest_listings(corpora: list[str]) -> dict[str, list[str]]:
    """For each target, a few listings of one kernel that llvm-mc-19 takes."""
    found: dict[str, list[str]] = defaultdict(list)
    cells = {cell for path in corpora for cell in pq.read_table(path, columns=["hip_device"])[0].to_pylist() if cell}
    for cell in sorted(cells, key=lambda cell: (len(cell), cell)):
        target = re.search(r'amdhsa--(\w+)"', cell)
        is_wanted = target and cell.count(".amdhsa_kernel") == 1 and len(found[target[1]]) < ROWS_PER_TARGET
        if target and is_wanted and assembles(cell, target[1]):
            found[target[1]].append(cell)
    return {arch: listings for arch, listings in sorted(found.items()) if listings}


def verdicts(warpwave: str, listings: list[str], predictions: list[tuple[int, str]]) -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        records: dict[str, list[dict[str, object]]] = {
            "rows": [{"hip_device": listing} for listing in listings],
            "predictions": [{"row_id": row, "prediction": text} for row, text in predictions],
        }
        for name, some in records.items():
            Path(folder, f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in some))
        score = ["score", "index", "predictions.jsonl", "-o", "scored", "--task", "sass-to-amdgcn"]
        for call in (["index", "rows.jsonl", "-o", "index"], score):
            subprocess.run([os.path.abspath(warpwave), *call], cwd=folder, check=True, capture_output=True)
        return [(it["verdict"], it["reason"]) for it in pq.read_table(f"{folder}/scored/scores").to_pylist()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("warpwave")
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--edits", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-v", action="store_true")
    args = parser.parse_args()
    chance = random.Random(args.seed)
    failed = False
    for arch, listings in smallest_listings(args.corpora).items():
        rows = [chance.randrange(len(listings)) for _ in range(args.edits)]
        edits = [edited(listings[row], chance) for row in rows]
        found = verdicts(args.warpwave, listings, [(row, text) for row, (text, _) in zip(rows, edits, strict=True)])
        taken = [assembles(text, arch) for text, _ in edits]
        judged = list(zip(edits, found, taken, strict=True))
        wrong = [(note, *ruling, ok) for (_, note), ruling, ok in judged if ok == (ruling[0] == "invalid")]
        false_alarms = sum(ok for *_, ok in wrong)
        passed = sum(verdict == "same" for _, verdict, *_ in wrong)
        print(f"{arch}: {false_alarms} of {sum(taken)} good texts are invalid; ", end="")
        print(f"{len(wrong) - false_alarms} of {len(taken) - sum(taken)} bad ones are not, and {passed} of those same")
        if args.v:
            print("".join(f"  {verdict}: {note}; {reason}\n" for note, verdict, reason, _ in wrong), end="")
        failed |= bool(passed)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
