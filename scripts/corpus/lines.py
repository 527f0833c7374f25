#!/usr/bin/env python3
"""Gives every instruction of a corpus's paired kernels its source line, from the compilers' debug tables.

The line is the innermost one that lies in the program's own file, counted in the CUDA source; 0 is unknown.
A pair is left out if debug tables change its code on either side.

usage: lines.py CORPUS_STEM
"""

import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from records import Record, read_keyed, write_lines
from toolchain import CUDA, hipcc, nvcc, run

Located = list[tuple[str, int]]


def sass_lines(folder: Path, arch: str) -> dict[str, Located]:
    nvcc("-lineinfo", "-cubin", "main.cu", "-o", "main.cubin", arch=arch, cwd=folder)
    kernels = {}
    for section in run(CUDA / "nvdisasm", "-c", "-gi", "main.cubin", cwd=folder).split("\n.text.")[1:]:
        located: Located = []
        chain: list[str | None] = []
        line = 0
        for text in section.splitlines():
            if text.startswith("$"):
                line = 0  # A subroutine starts; the compiler's own have no lines.
            elif "//## File" in text:
                chain += re.findall(r'main\.cu", line (\d+)', text) or [None]
            elif found := re.match(r"\s+/\*[0-9a-f]{4,}\*/\s+(?:@!?\w+ )?(\w+)", text):
                line = int(next(filter(None, chain), 0)) if chain else line
                located.append((found[1], line))
                chain = []
        kernels[section.partition(":")[0]] = located
    return kernels


def amdgcn_lines(folder: Path, arch: str) -> dict[str, Located]:
    hipcc(
        "--cuda-device-only",
        "--no-gpu-bundle-output",
        "-gline-tables-only",
        "-c",
        "main.hip",
        "-o",
        "main.o",
        arch=arch,
        cwd=folder,
    )
    kernels = {}
    for symbol, text in re.findall(
        r"^[0-9a-f]+ <(\S+)>:\n(.*?)(?:\n\n|\Z)", run("llvm-objdump-19", "-d", "main.o", cwd=folder), re.S | re.M
    ):
        decoded = re.findall(r"^\t(\w+).*// ([0-9A-F]{12}):", text, re.M)
        (folder / "addresses").write_text("\n".join(f"0x{address}" for _, address in decoded))
        frames = run("llvm-symbolizer-19", "--obj=main.o", "--inlines", "--functions=none", "@addresses", cwd=folder)
        lines = [re.search(r"main\.hip:(\d+)", one) for one in frames.split("\n\n")]
        # The HIP source has one more line at its top.
        kernels[symbol] = [
            (opcode, max(int(line[1]) - 1, 0) if line else 0) for (opcode, _), line in zip(decoded, lines, strict=False)
        ]
    return kernels


def listed_opcodes(row: Record, cuda: Record, hip: Record) -> tuple[list[str], list[str]]:
    sass = row["cuda_device"].partition(f"Function : {cuda['symbol']}\n")[2]
    amdgcn = row["hip_device"].partition(f"\n{hip['symbol']}:")[2]
    return (
        re.findall(r"/\*[0-9a-f]{4,}\*/\s+(?:@!?\w+ )?([A-Z]\w*)", sass)[: cuda["instructions"]],
        re.findall(r"^\t([a-z]\w+)", amdgcn, re.M)[: hip["instructions"]],
    )


def locate(row: Record, key: Record) -> list[Record]:
    twins = [(k["cuda"], k["hip"]) for k in key["kernels"] if k["cuda"] and k["hip"]]
    if not twins:
        return []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "main.cu").write_bytes(row["cuda_source"].encode())
        (folder / "main.hip").write_bytes(row["hip_source"].encode())
        nvidia, amd = sass_lines(folder, key["cuda_arch"]), amdgcn_lines(folder, key["hip_arch"])
    records = []
    for cuda, hip in twins:
        sass = nvidia.get(cuda["symbol"], [])[: cuda["instructions"]]
        amdgcn = amd.get(hip["symbol"], [])[: hip["instructions"]]
        if tuple([opcode for opcode, _ in side] for side in (sass, amdgcn)) == listed_opcodes(row, cuda, hip):
            records.append(
                {
                    "filename": row["filename"],
                    "program": key["program"],
                    "cuda_symbol": cuda["symbol"],
                    "sass": sass,
                    "amdgcn": amdgcn,
                }
            )
    return records


def main(stem: str) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        records = [one for some in pool.map(lambda keyed: locate(*keyed), read_keyed(stem)) for one in some]
    write_lines(f"{stem}.lines.jsonl", records)
    print(len(records), "pairs")


if __name__ == "__main__":
    main(sys.argv[1])
