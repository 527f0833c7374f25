#!/usr/bin/env python3
"""Builds a CASS-shaped parquet file and its answer key from CUDA programs.

The key comes from the vendors' own tools reading the compiled binaries (nvdisasm, cuobjdump,
llvm-objdump, llvm-readelf, debug line tables). AMD loop counts and code sizes are LLVM's own comments.

usage: build.py OUT_STEM [--targets sm_89:gfx1100,...] [--keep-fatbin] PROGRAM.cu...
"""

import argparse
import hashlib
import json
import os
import re
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import yaml
from records import Record, write_keyed
from toolchain import CUDA, TC, device_sass, first, hipcc, nvcc, run, write_sources

CACHE = TC / "rows"
SCALARS = {
    "char": "char",
    "unsigned char": "uchar",
    "short": "short",
    "unsigned short": "ushort",
    "int": "int",
    "unsigned int": "uint",
    "long": "long",
    "unsigned long": "ulong",
    "long long": "longlong",
    "unsigned long long": "ulonglong",
    "float": "float",
    "double": "double",
}


def demangle(symbol: str, folder: Path) -> str:
    return run("llvm-cxxfilt-19", symbol, cwd=folder).strip()


def neutral(name: str) -> str:
    name = re.sub(r"HIP_vector_type<([a-z ]+), (\d)u>", lambda m: SCALARS[m[1]] + m[2], name)
    name = name.replace("__hip_texture*", "unsigned long long").replace("__hip_surface*", "unsigned long long")
    name = re.sub(r"\b(__nv_|__hip_|cuda(?=[A-Z])|hip(?=[A-Z]))", "", name)
    return name.replace(" ", "")


def nvidia_loops(folder: Path) -> dict[str, int]:
    """Counts natural loop headers per function in nvdisasm's control-flow graph."""
    loops = {}
    for cluster in run(CUDA / "nvdisasm", "-bbcfg", "main.cubin", cwd=folder).split('subgraph "cluster_')[1:]:
        name = cluster[: cluster.index('"')]
        graph: nx.DiGraph[str] = nx.DiGraph(re.findall(r'^"([^"]+)":\S+ -> "([^"]+)"', cluster, re.M))
        entry = first(r'^"([^"]+)"$', cluster, re.M)[1]
        graph.add_node(entry)
        for block, label in re.findall(r'^"([^"]+)"\n(.*)', cluster, re.M):
            if f"`({name})" in label and graph.has_edge(block, entry) and "CALL" in label:
                graph.remove_edge(block, entry)  # Recursion is no loop.
        parent = nx.immediate_dominators(graph, entry)
        tree = nx.DiGraph((above, block) for block, above in parent.items() if block != entry)
        tree.add_node(entry)
        loops[name] = len(
            {head for tail, head in graph.edges if tail in tree and head in tree and nx.has_path(tree, head, tail)}
        )
    return loops


def nvidia_kernels(folder: Path, arch: str) -> list[Record]:
    symbols = run(CUDA / "cuobjdump", "-symbols", "main.cubin", cwd=folder)
    entries = [line.split()[-1] for line in symbols.splitlines() if "STO_ENTRY" in line]
    if not entries:
        return []
    usage = dict(
        re.findall(r"Function (\S+):\n\s*(.*)", run(CUDA / "cuobjdump", "-res-usage", "main.cubin", cwd=folder))
    )
    bodies: dict[str, list[Record]] = {}
    subroutines: Counter[str] = Counter()
    loops_in, loops = nvidia_loops(folder), Counter[str]()
    owner = ""
    for function in json.loads(run(CUDA / "nvdisasm", "-json", "main.cubin", cwd=folder))[1]:
        if function["start"] == 0:
            owner = function["function-name"]
            bodies[owner] = []
        else:
            subroutines[owner] += 1
        bodies[owner] += function["sass-instructions"]
        loops[owner] += loops_in.get(function["function-name"], 0)
    ptx = nvcc("-lineinfo", "-ptx", "main.cu", "-o", "-", arch=arch, cwd=folder)
    main_file = re.search(r'\.file\s+(\d+) "[^"]*main\.cu"', ptx)
    kernels = []
    for symbol in entries:
        body = [i["opcode"].split(".")[0] for i in bodies[symbol] if i.get("opcode")]
        while body[-1] == "NOP":
            body.pop()
        assert body.pop() == "BRA", symbol
        resources = dict(item.rsplit(":", 1) for item in usage[symbol].split())
        entry = re.search(r"\.entry " + re.escape(symbol) + r"\((.*?)\).*?\.loc\s+(\d+) (\d+)", ptx, re.S)
        line = int(entry[3]) if entry and main_file and entry[2] == main_file[1] else None
        kernels.append(
            {
                "symbol": symbol,
                "demangled": demangle(symbol, folder),
                "line": line,
                "parameters": entry[1].count(".param") if entry else None,
                "instructions": len(body),
                "opcodes": dict(Counter(body)),
                "subroutines": subroutines[symbol],
                "loops": loops[symbol],
                "registers": int(resources["REG"]),
                "shared_bytes": int(resources["SHARED"]),
                "stack_bytes": int(resources["STACK"]),
            }
        )
    return kernels


def amd_kernels(folder: Path, arch: str, listing: str) -> list[Record]:
    hipcc("--cuda-device-only", "--no-gpu-bundle-output", "-c", "main.hip", "-o", "device.o", arch=arch, cwd=folder)
    notes = re.search(r"---\n.*?\n\.\.\.", run("llvm-readelf-19", "--notes", "device.o", cwd=folder), re.S)
    described = yaml.load(notes[0], yaml.BaseLoader)["amdhsa.kernels"] if notes else []
    table = run("llvm-readelf-19", "-s", "-W", "device.o", cwd=folder)
    spans = {
        f[7]: (int(f[1], 16), int(f[2])) for f in map(str.split, table.splitlines()) if len(f) == 8 and f[3] == "FUNC"
    }
    decoded = [
        (int(address, 16), [opcode, paired] if paired else [opcode])
        for opcode, paired, address in re.findall(
            r"^\t(\w+)(?:.*:: (\w+))?.*// ([0-9A-F]{12}):",
            run("llvm-objdump-19", "-d", f"--mcpu={arch}", "device.o", cwd=folder),
            re.M,
        )
    ]
    ir = hipcc(
        "--cuda-device-only", "-gline-tables-only", "-S", "-emit-llvm", "main.hip", "-o", "-", arch=arch, cwd=folder
    )
    kernels = []
    for meta in described:
        symbol = meta[".name"]
        start, size = spans[symbol]
        text = listing.split(f"\n{symbol}:")[1]
        body = [opcodes for address, opcodes in decoded if start <= address < start + size]
        node = re.search(r"amdgpu_kernel void @\"?" + re.escape(symbol) + r"\"?\(.*!dbg (!\d+)", ir)
        line = re.search(rf"^{node[1]} = .*?\bline: (\d+)", ir, re.M) if node else None
        kernels.append(
            {
                "symbol": symbol,
                "demangled": demangle(symbol, folder),
                "line": int(line[1]) if line else None,
                "parameters": sum(not a[".value_kind"].startswith("hidden") for a in meta.get(".args", [])),
                "instructions": len(body),
                "opcodes": dict(Counter(o for line in body for o in line)),
                "code_bytes": int(first(r"codeLenInByte = (\d+)", text)[1]),
                "loops": text.split(".Lfunc_end")[0].count("Loop Header: Depth"),
                "vgprs": int(meta[".vgpr_count"]),
                "sgprs": int(meta[".sgpr_count"]),
                "lds_bytes": int(meta[".group_segment_fixed_size"]),
                "scratch_bytes": int(meta[".private_segment_fixed_size"]),
                "vgpr_spills": int(meta[".vgpr_spill_count"]),
                "wavefront_size": int(meta[".wavefront_size"]),
            }
        )
    return kernels


def pair_up(nvidia: list[Record], amd: list[Record]) -> list[Record]:
    """Twins share a symbol or a neutral signature; what is left shares a source line."""
    common = {k["symbol"] for k in nvidia} & {k["symbol"] for k in amd}

    def identity(kernel: Record) -> str:
        return kernel["symbol"] if kernel["symbol"] in common else neutral(kernel["demangled"])

    by_name = {identity(k): k for k in amd}
    assert len(by_name) == len(amd)
    pairs: list[Record] = []
    left: dict[int | str, dict[str, list[Record]]] = defaultdict(lambda: {"cuda": [], "hip": []})
    for kernel in nvidia:
        twin = by_name.pop(identity(kernel), None)
        if twin:
            pairs.append({"cuda": kernel, "hip": twin, "basis": "signature"})
        else:
            left[kernel["line"] or kernel["symbol"]]["cuda"].append(kernel)
    for kernel in by_name.values():
        left[kernel["line"] - 1]["hip"].append(kernel)
    for sides in left.values():
        ours = sides["cuda"]
        theirs = sides["hip"]
        if len(ours) == len(theirs):
            ours.sort(key=lambda k: neutral(k["demangled"]))
            theirs.sort(key=lambda k: neutral(k["demangled"]))
            pairs += [{"cuda": a, "hip": b, "basis": "line"} for a, b in zip(ours, theirs, strict=True)]
        else:
            pairs += [{"cuda": k, "hip": None, "basis": None} for k in ours]
            pairs += [{"cuda": None, "hip": k, "basis": None} for k in theirs]
    return pairs


def strip_fatbin(host: str) -> str:
    """Drops the embedded device binary, as the published dataset does."""
    return re.sub(r"^[^\n]*\.nv_fatbin.*?(?:\n[^\n]*\.text[^\n]*\n|\Z)", "", host, flags=re.S | re.M)


class Built(NamedTuple):
    """A row, and what the vendors' tools say of its kernels."""

    row: Record
    nvidia: list[Record]
    amd: list[Record]


def compile_row(program: Path, sm: str, gfx: str) -> Built:
    name = hashlib.sha1(program.read_bytes() + f"{sm}{gfx}".encode()).hexdigest()
    if (CACHE / name).exists():
        return Built(*json.loads((CACHE / name).read_text()))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_sources(program, folder)
        nvcc("-Xcompiler", "-S", "-c", "main.cu", "-o", "host.s", arch=sm, cwd=folder)
        row = {
            "filename": name,
            "cuda_source": (folder / "main.cu").read_bytes().decode(),
            "cuda_host": (folder / "host.s").read_text(),
            "cuda_device": device_sass(folder, sm),
            "hip_source": (folder / "main.hip").read_bytes().decode(),
            "hip_host": hipcc("--cuda-host-only", "-fno-pic", "-S", "main.hip", "-o", "-", arch=gfx, cwd=folder),
            "hip_device": hipcc("--cuda-device-only", "-S", "main.hip", "-o", "-", arch=gfx, cwd=folder),
        }
        result = Built(row, nvidia_kernels(folder, sm), amd_kernels(folder, gfx, row["hip_device"]))
    for host, kernels in ((row["cuda_host"], result.nvidia), (row["hip_host"], result.amd)):
        for kernel in kernels:
            kernel["registered"] = f'"{kernel["symbol"]}"' in host
    CACHE.mkdir(exist_ok=True)
    (CACHE / name).write_text(json.dumps(result))
    return result


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("stem")
    parser.add_argument("programs", nargs="+", type=Path)
    parser.add_argument("--targets", default="sm_89:gfx1100")
    parser.add_argument("--keep-fatbin", action="store_true")
    args = parser.parse_args()
    jobs = [(p, *target.split(":")) for target in args.targets.split(",") for p in args.programs]

    def attempt(job: tuple[Path, str, str]) -> Built | None:
        try:
            return compile_row(*job)
        except Exception as error:
            print("left out:", job, repr(error)[:300])
            return None

    rows, key = [], []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for (program, sm, gfx), built in zip(jobs, pool.map(attempt, jobs), strict=True):
            if built:
                row, nvidia, amd = built
                rows.append(row if args.keep_fatbin else {**row, "cuda_host": strip_fatbin(row["cuda_host"])})
                key.append(
                    {
                        "filename": row["filename"],
                        "program": program.stem,
                        "cuda_arch": sm,
                        "hip_arch": gfx,
                        "kernels": pair_up(nvidia, amd),
                    }
                )
    write_keyed(args.stem, list(zip(rows, key, strict=True)))
    print(len(rows), "rows,", sum(len(k["kernels"]) for k in key), "kernels")


if __name__ == "__main__":
    main()
