#!/usr/bin/env python3
"""Assembles and links every example of `warpwave export --standalone`, at every `--clean` level.

usage: standalone.py WARPWAVE INDEX...

It needs pyarrow, and LLVM's assembler and linker: `llvm-mc-19` and `ld.lld-19`, or those named by LLVM_MC and LLD.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from scoring import assembler_command, call, table

LLVM_MC = os.environ.get("LLVM_MC", "llvm-mc-19")
LLD = os.environ.get("LLD", "ld.lld-19")


def fault(text: str, scratch: Path) -> str | None:
    """What the assembler or the linker says against an example."""
    target = re.search(r'\.amdgcn_target "amdgcn-amd-amdhsa--([^:"]+)([^"]*)', text)
    if target is None:
        return "it states no target"
    # The target writes a feature as `:xnack+`, and the assembler takes it as `+xnack`.
    features = [feature[-1] + feature[:-1] for feature in target[2].split(":")[1:]]
    if ".amdhsa_wavefront_size32 0" in text:
        features.append("+wavefrontsize64")
    source, unlinked = scratch / "example.s", scratch / "example.o"
    source.write_text(text, encoding="utf-8")
    assemble = [*assembler_command(target[1], LLVM_MC, unlinked), f"-mattr={','.join(features)}", source]
    link = [LLD, "-shared", "--no-undefined", unlinked, "-o", scratch / "example.hsaco"]
    for command in (assemble, link):
        done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            return done.stderr[:300]
    return None


def check(warpwave: str, index: str, level: str, scratch: Path) -> bool:
    """Prints how many of an index's examples pass, and says whether all do."""
    out = scratch / "examples"
    options = ["--standalone", "--keep-duplicates", "--clean", level, "--split", "1,0,0", "--quiet"]
    call(warpwave, "export", index, "-o", out, *options)
    examples = table(out, "train")
    failed = 0
    for example in examples:
        if cause := fault(example["output"], scratch):
            failed += 1
            print(f"{example['filename']}, {example['hip_symbol']}: {cause}")
    left_out = json.loads((out / "export.json").read_text())["summary"]["dropped"].get("not_standalone", 0)
    print(f"{index}, {level}: {len(examples) - failed} of {len(examples)} link; {left_out} could not stand alone")
    return bool(examples) and failed == 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        levels = ("raw", "no-encodings", "body")
        passed = [check(sys.argv[1], index, level, Path(folder)) for index in sys.argv[2:] for level in levels]
    sys.exit(0 if passed and all(passed) else 1)
