#!/usr/bin/env python3
"""Plants known defects and copies among a corpus's sound rows.

usage: damage.py CORPUS_STEM PROGRAM_DIR OUT_STEM SEED
"""

import hashlib
import random
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from build import compile_row, strip_fatbin
from records import Record, read_keyed, write_keyed
from toolchain import TOKEN, first

HIP_SIDE = ("hip_source", "hip_host", "hip_device")


def cut_inside(text: str, start: str, end: str, dice: random.Random) -> str:
    at = text.rindex(start)
    return text[: at + int((text.index(end, at) - at) * dice.uniform(0.3, 0.8))]


def damages(dice: random.Random) -> dict[str, Callable[[Record, Record], Record]]:
    def device() -> str:
        return dice.choice(["cuda_device", "hip_device"])

    return {
        "null_cell": lambda row, other: {device(): None},
        "empty_cell": lambda row, other: {device(): dice.choice(["", "\n"])},
        "cut_sass": lambda row, other: {
            "cuda_device": cut_inside(row["cuda_device"], "Function : ", "\t\t.....", dice)
        },
        "cut_amdgcn": lambda row, other: {
            "hip_device": cut_inside(row["hip_device"], "; -- Begin function", ".Lfunc_end", dice)
        },
        "swapped_columns": lambda row, other: {"cuda_device": row["hip_device"], "hip_device": row["cuda_device"]},
        "host_as_device": lambda row, other: {"hip_device": row["hip_host"]},
        "compiler_message": lambda row, other: {
            "cuda_device": "cuobjdump fatal   : Could not open input file 'main.out'\n"
        },
        "foreign_hip_side": lambda row, other: {column: other[column] for column in HIP_SIDE},
        "foreign_hip_device": lambda row, other: {"hip_device": other["hip_device"]},
        "foreign_hip_source": lambda row, other: {"hip_source": other["hip_source"]},
        "foreign_cuda_host": lambda row, other: {"cuda_host": other["cuda_host"]},
        "untranslated_source": lambda row, other: {"hip_source": row["cuda_source"]},
    }


def reformat(source: str) -> str:
    bare = TOKEN.sub(lambda m: " " if m[0].startswith(("//", "/*")) else m[0], source)
    return "// Lab 4, second attempt\n" + re.sub(r"^[ \t]+", "\t", bare, flags=re.M)


def rename(source: str, key: Record) -> str:
    names = {
        first(r"(\w+)[<(]|(\w+)$", k["cuda"]["demangled"].replace("(anonymous namespace)", ""))[0].rstrip("<(")
        for k in key["kernels"]
    }
    return TOKEN.sub(lambda m: f"my_{m[0][::-1]}" if m[0] in names else m[0], reformat(source))


def edit(source: str) -> str:
    return reformat(source).replace("threadIdx.x", "(threadIdx.x ^ 1)", 1) + "\nint build_number() { return 7; }\n"


def main(stem: str, programs: str, out: str, seed: str) -> None:
    dice = random.Random(seed)
    keyed = read_keyed(stem)
    rows = {row["filename"]: row for row, _ in keyed}
    keys = [key for _, key in keyed]
    plain = [
        k
        for k in keys
        if (Path(programs) / f"{k['program']}.cu").exists()
        and k["kernels"]
        and all(p["basis"] == "signature" for p in k["kernels"])
    ]
    result = [
        (rows[k["filename"]], {"filename": k["filename"], "program": k["program"], "distinct": False}) for k in keys
    ]

    def add(key: Record, row: Record, **facts: str) -> None:
        name = hashlib.sha1(f"{seed}{len(result)}".encode()).hexdigest()
        result.append(
            ({**row, "filename": name}, {"filename": name, "program": key["program"], "distinct": False, **facts})
        )

    dice.shuffle(plain)
    # Victims come first and must call the runtime, or an untranslated source would be a sound one.
    plain.sort(key=lambda k: "cudaMalloc(" not in rows[k["filename"]]["cuda_source"])
    third = len(plain) // 3
    victims, originals, untouched = plain[:third], plain[third : 2 * third], plain[2 * third :]
    for _, facts in result:
        facts["distinct"] = any(k["filename"] == facts["filename"] for k in untouched)
    for name, spoil in damages(dice).items():
        for key in dice.sample(victims, 4):
            mine = {p["hip"]["demangled"].split("(")[0] for p in key["kernels"]}
            other = dice.choice(
                [k for k in victims if not mine & {p["hip"]["demangled"].split("(")[0] for p in k["kernels"]}]
            )
            row = rows[key["filename"]]
            add(key, {**row, **spoil(row, rows[other["filename"]])}, damage=name)
    for number, key in enumerate(originals[:16]):
        row, kind = rows[key["filename"]], ("exact", "reformatted", "renamed", "edited")[number % 4]
        if kind != "exact":
            with tempfile.NamedTemporaryFile("w", suffix=".cu") as program:
                source = row["cuda_source"]
                program.write(
                    {"reformatted": reformat(source), "renamed": rename(source, key), "edited": edit(source)}[kind]
                )
                program.flush()
                try:
                    row = compile_row(Path(program.name), key["cuda_arch"], key["hip_arch"]).row
                except RuntimeError:
                    continue
            row = {**row, "cuda_host": strip_fatbin(row["cuda_host"])}
        add(key, row, copy=kind, copy_of=key["filename"])
    dice.shuffle(result)
    write_keyed(out, result)
    print(
        len(result),
        "rows,",
        sum("damage" in f for _, f in result),
        "damaged,",
        sum("copy" in f for _, f in result),
        "copies",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
