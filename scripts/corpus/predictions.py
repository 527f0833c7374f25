#!/usr/bin/env python3
"""Makes right and wrong AMDGCN translations of a corpus's rows, with a key.

Right ones are the same source at another optimisation level, or the row's own listing inside a chat reply.
Mutants are compiled from a source with one fault planted in a kernel; the key names the kernels whose code
changed, and a few of those may still behave the same. Broken ones are edits of the listing; llvm-mc says
whether each assembles.

usage: predictions.py CORPUS_STEM
"""

import os
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from records import Record, read_keyed, write_predictions
from toolchain import device_amdgcn

ARCH = "gfx1100"
MUTANTS_PER_ROW = 3
SWAPPED = {
    "fmaxf": "fminf",
    "fminf": "fmaxf",
    "max": "min",
    "min": "max",
    "sinf": "cosf",
    "cosf": "sinf",
    "expf": "exp2f",
    "sqrtf": "rsqrtf",
    "atomicAdd": "atomicExch",
    "atomicMax": "atomicMin",
}
# Rare kinds come first, so that each is well represented.
FAULTS: dict[str, tuple[str, Callable[[re.Match[str]], str]]] = {
    "barrier": (r"__syncthreads\(\)", lambda m: ""),
    "function": (rf"\b({'|'.join(SWAPPED)})(?=\()", lambda m: SWAPPED[m[1]]),
    "constant": (r"(?<![\w.])(\d+\.\d+)(?=f?\b)", lambda m: repr(float(m[1]) * 1.5 + 0.25)),
    "operator": (
        r"(?<=[\])]) (\+|-|\*|\+=) (?=[\w(])",
        lambda m: {"+": " - ", "-": " + ", "*": " + ", "+=": " -= "}[m[1]],
    ),
    "bound": (r"(?<=\w) (<|>=) (?=\w+(?:\)| &&| \|\|))", lambda m: {"<": " <= ", ">=": " > "}[m[1]]),
    "axis": (r"\bblockIdx\.([xy])", lambda m: "blockIdx." + {"x": "y", "y": "x"}[m[1]]),
}
NOT_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.S)


def kernel_bodies(code: str) -> list[tuple[int, int]]:
    bodies = []
    for head in re.finditer(r"__global__[^;{]*\{", code):
        depth, at = 1, head.end()
        while depth and at < len(code):
            depth += {"{": 1, "}": -1}.get(code[at], 0)
            at += 1
        bodies.append((head.end(), at))
    return bodies


def compile_device(source: str, arch: str, *flags: str) -> str | None:
    try:
        return device_amdgcn(source, arch, *flags)
    except RuntimeError:
        return None


def body(listing: str, symbol: str) -> str:
    return listing.partition(f"\n{symbol}:")[2].partition("\n\t.section")[0]


def instructions(listing: str, symbol: str) -> list[str]:
    return re.findall(r"^\t([a-z][^;\n]*)", body(listing, symbol), re.M)


def assembles(listing: str) -> bool:
    argv = ["llvm-mc-19", "-triple=amdgcn-amd-amdhsa", f"-mcpu={ARCH}", "-filetype=obj", "-o", os.devnull]
    return subprocess.run(argv, input=listing, text=True, capture_output=True).returncode == 0


def fault_sites(source: str) -> dict[str, list[re.Match[str]]]:
    """The places in the kernels where each kind of fault can be planted. Kinds without one are left out."""
    code = NOT_CODE.sub(lambda m: " " * len(m[0]), source)
    sites = {
        kind: [m for span in kernel_bodies(code) for m in re.compile(pattern).finditer(code, *span)]
        for kind, (pattern, _) in FAULTS.items()
    }
    return {kind: found for kind, found in sites.items() if found}


def mutant(row: Record, arch: str, symbols: list[str], kind: str, site: re.Match[str]) -> tuple[str, Record] | None:
    """The row's AMDGCN with one fault planted, and its key, if that compiles and changes a kernel."""
    source = row["hip_source"]
    _, replace = FAULTS[kind]
    listing = compile_device(source[: site.start()] + replace(site) + source[site.end() :], arch) or ""
    changed = [
        s for s in symbols if body(listing, s) and instructions(listing, s) != instructions(row["hip_device"], s)
    ]
    note = f"line {source.count(chr(10), 0, site.start()) + 1}: {site[0].strip()!r} became {replace(site).strip()!r}"
    return (listing, {"kind": kind, "expect": "differs", "symbols": changed, "note": note}) if changed else None


def mutants(row: Record, symbols: list[str], chance: random.Random) -> Iterator[tuple[str, Record]]:
    tries = (
        mutant(row, ARCH, symbols, kind, chance.choice(sites)) for kind, sites in fault_sites(row["hip_source"]).items()
    )
    return islice(filter(None, tries), MUTANTS_PER_ROW)


def broken(listing: str, symbol: str, chance: random.Random) -> Iterator[tuple[str, Record]]:
    text = body(listing, symbol)

    def edit(pattern: str, replacement: str) -> str | None:
        sites = list(re.finditer(pattern, text, re.M))
        if not sites:
            return None
        site = chance.choice(sites)
        return text[: site.start()] + site.expand(replacement) + text[site.end() :]

    edits = {
        "invented_opcode": edit(r"^\t(v_(?:add|mul|mov|lshl))\w*", r"\t\1_xy_b32"),
        "lost_operand": edit(r"^(\tv_(?:add|mul|sub|and)\w+ [^,\n]+, [^,\n]+), [^,\n]+$", r"\1"),
        "wrong_width": edit(r"^\t(global_(?:load|store))_b32 ", r"\t\1_b64 "),
        "lost_label": edit(r"^(\ts_cbranch\w+) \.LBB\w+", r"\1 .LBB999_9"),
        "no_waits": re.sub(r"^\ts_waitcnt .*\n", "", text, flags=re.M) if "global_load" in text else None,
        "endless": edit(r"\A(.*\n)", r"\1.Lspin:\n\ts_branch .Lspin\n"),
    }
    for kind in chance.sample([kind for kind, edited in edits.items() if edited], 2 if "global_" in text else 1):
        edited = listing.replace(f"\n{symbol}:{text}", f"\n{symbol}:{edits[kind]}")
        yield edited, {"kind": kind, "expect": "differs" if assembles(edited) else "invalid", "symbols": [symbol]}


def predictions(row: Record, key: Record) -> list[tuple[str, Record]]:
    symbols = [k["hip"]["symbol"] for k in key["kernels"] if k["cuda"] and k["hip"]]
    if not symbols:
        return []
    chance = random.Random(row["filename"])
    level = chance.choice(["-O1", "-O3"])
    reply = f"Here is the translation:\n\n```hipasm\n{row['hip_device']}```\n\nIt targets {ARCH}."
    made = [(reply, {"kind": "reply", "expect": "same", "symbols": symbols})]
    if other := compile_device(row["hip_source"], ARCH, level):
        made.append((other, {"kind": level, "expect": "same", "symbols": [s for s in symbols if body(other, s)]}))
    made += mutants(row, symbols, chance)
    made += broken(row["hip_device"], chance.choice(symbols), chance)
    return [(text, {"filename": row["filename"], "program": key["program"], **answer}) for text, answer in made]


def main(stem: str) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        made = [one for some in pool.map(lambda keyed: predictions(*keyed), read_keyed(stem)) for one in some]
    write_predictions(stem, made)
    print(len(made), "predictions")


if __name__ == "__main__":
    main(sys.argv[1])
