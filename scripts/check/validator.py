#!/usr/bin/env python3
"""Compares the AMDGCN validator with llvm-mc, on a corpus's instructions and on seeded mutations of them.

usage: validator.py VALIDATE INPUT... [--mutations N] [--seed N] [--arch gfx1100] [--assembler llvm-mc-19]... [-v]

VALIDATE is the program that `cargo build -p warpwave-amdgcn --example validate` makes. An INPUT is a parquet corpus,
which needs pyarrow, or a listing. With several assemblers, a line is good if any of them takes it.
Exits 1 if the validator refuses a line that the assembler takes; -v lists every disagreement.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import pyarrow.parquet as pq
from scoring import assembler_command

BATCH = 2000
ODD_OPERANDS = (
    "v256 v999 v200 s105 s106 s[1:2] s[2:5] v[3:2] v[254:257] a0 ttmp4 m0 scc vcc vcc_hi exec null off src_shared_base "
    "-17 64 65 0xffff 0x10000 0x3c00 0x3f800000 0xffffffff 0x100000000 1.0 1.5 -4.0 0.15915494 1e40 "
    "name R2 4+4 -v1 |v1| -s0 sext(v1) v[1:2] a[0:1] s101 s102 flat_scratch"
).split()
ODD_MODIFIERS = (
    "glc slc dlc gds clamp offen mul:2 mul:3 div:2 offset:-1 offset:4095 offset:4096 offset:65536 offset1:256 "
    "op_sel:[1,0] op_sel_hi:[0,1] neg_lo:[1,1] row_shl:1 row_shl:16 row_bcast:15 quad_perm:[0,1,2,3] "
    "bank_mask:0x1 sc0 sc1 nt fast vmcnt(64) lgkmcnt(16) offset:2048 offset:8388608 th:TH_LOAD_NT scope:SCOPE_SYS "
    "src0_sel:BYTE_1 dst_sel:WORD_1 row_share:1 row_newbcast:1"
).split()


def cells(path: str) -> list[str | None]:
    if path.endswith(".parquet"):
        return list(pq.read_table(path, columns=["hip_device"])[0].to_pylist())
    return [Path(path).read_text()]


def instructions(corpora: list[str], arch: str) -> list[str]:
    listings = [cell for path in corpora for cell in cells(path) if cell and f"--{arch}" in cell]
    lines = {line.strip() for listing in listings for line in re.findall(r"^\t([a-z][^;\n]*)", listing, re.M)}
    return sorted({re.sub(r"\.L(BB|post_getpc)\w+", ".LBB0_0", line) for line in lines})


def mutated(line: str, other: str, chance: random.Random) -> str:
    """One fault of a kind that models make. `other` lends a mnemonic or an operand."""
    halves = line.split(" :: ")
    which = chance.randrange(len(halves))
    mnemonic, _, rest = halves[which].partition(" ")
    operands = rest.split(", ")
    lent_mnemonic, _, lent = other.split(" :: ")[0].partition(" ")
    at = chance.randrange(len(operands))
    match chance.randrange(12):
        case 0:
            del operands[at]
        case 1:
            operands.insert(at, chance.choice(lent.split(", ")))
        case 2:
            operands[at] = chance.choice(lent.split(", "))
        case 3 | 4:
            operands[at] = chance.choice(ODD_OPERANDS)
        case 5:
            operands[at] = re.sub(r"\d+", lambda m: str(abs(int(m[0]) + chance.choice([-1, 1, 2, 100]))), operands[at])
        case 6:
            operands[at] = operands[at].translate(str.maketrans("vs", "sv"))
        case 7:
            chance.shuffle(operands)
        case 8:
            operands[-1] += " " + chance.choice(ODD_MODIFIERS)
        case 9:
            mnemonic = lent_mnemonic
        case 10:
            words = mnemonic.split("_")
            words[chance.randrange(1, len(words))] = chance.choice(lent_mnemonic.split("_")[1:])
            mnemonic = "_".join(words)
        case _:
            mnemonic = re.sub(r"_(e32|e64|sdwa)$", "", mnemonic) + chance.choice(["", "_e32", "_e64", "_dpp", "_sdwa"])
    halves[which] = f"{mnemonic} {', '.join(operands)}"
    return " :: ".join(halves)


def assembler_errors(assembler: str, lines: list[str], arch: str) -> dict[int, str]:
    """Assembles until nothing is refused, since one error can hide the next, and labels are only checked at the end."""
    argv = assembler_command(arch, assembler)
    errors: dict[int, str] = {}
    while True:
        code = "".join("\n" if n in errors else f"{line}\n" for n, line in enumerate(lines)) + ".LBB0_0:\n"
        said = subprocess.run(argv, input=code, capture_output=True, text=True).stderr
        found = {int(number) - 1: why for number, why in re.findall(r"<stdin>:(\d+):\d+: error: (.*)", said)}
        if found.keys() <= errors.keys():
            return errors
        errors |= found


def disagreements(
    validate: str, assemblers: list[str], lines: list[str], arch: str
) -> tuple[int, list[str], list[str]]:
    """How many lines the assembler refuses, those that only the validator does, and those that only it takes."""
    refused, false_alarms, misses = 0, [], []
    wave32 = int(not arch.startswith("gfx9"))
    for start in range(0, len(lines), BATCH):
        batch = lines[start : start + BATCH]
        # Each line is a function of its own, so that the validator judges every one.
        code = "".join(f".type k{n},@function\nk{n}:\n\t{line}\n" for n, line in enumerate(batch))
        code = f'.amdgcn_target "amdgcn-amd-amdhsa--{arch}"\n{code}.LBB0_0:\n'
        field = f".amdhsa_wavefront_size32 {wave32}"
        descriptors = "".join(f".amdhsa_kernel k{n}\n{field}\n.end_amdhsa_kernel\n" for n in range(len(batch)))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "lines.s").write_text(code + descriptors)
            ours = subprocess.run([validate, f"{folder}/lines.s"], capture_output=True, text=True, check=True).stdout
        by_us = {int(number) // 3 - 1: why for number, why in re.findall(r"lines\.s:(\d+): (.*)", ours)}
        first, *others = [assembler_errors(assembler, batch, arch) for assembler in assemblers]
        by_them = {n: why for n, why in first.items() if all(n in other for other in others)}
        refused += len(by_them)
        false_alarms += [f"{batch[n]} ; {why}" for n, why in by_us.items() if n not in by_them]
        misses += [f"{batch[n]} ; {why}" for n, why in by_them.items() if n not in by_us]
    return refused, false_alarms, misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("validate")
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--mutations", type=int, default=20000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--arch", default="gfx1100")
    parser.add_argument("--assembler", action="append")
    parser.add_argument("-v", action="store_true")
    args = parser.parse_args()
    compiled = instructions(args.corpora, args.arch)
    by_mnemonic = defaultdict(list)
    for line in compiled:
        by_mnemonic[line.split()[0]].append(line)
    # Drawing the mnemonic first gives rare instructions their share.
    chance, groups = random.Random(args.seed), list(by_mnemonic.values())
    drawn = [[chance.choice(chance.choice(groups)) for _ in range(2)] for _ in range(args.mutations)]
    failed = False
    for name, lines in [("compiled", compiled), ("mutated", [mutated(line, other, chance) for line, other in drawn])]:
        refused, false_alarms, misses = disagreements(args.validate, args.assembler or ["llvm-mc-19"], lines, args.arch)
        print(f"{name}: refused {len(false_alarms)} of {len(lines) - refused} good lines, ", end="")
        print(f"and took {len(misses)} of {refused} bad ones")
        if args.v:
            print("".join([f"  refused {it}\n" for it in false_alarms] + [f"  took {it}\n" for it in misses]), end="")
        failed |= bool(false_alarms)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
