#!/usr/bin/env python3
"""Runs `warpwave inspect FILE --json` on each file that a folder's expected.jsonl names.

usage: listings.py WARPWAVE FOLDER...

A file passes when it lists just the expected kernels, each with every expected field; a list of values
allows any of them. A case may also give the text's `kind`, ask for `clean` (no warning or error), or say
`may_decline`: then a refusal passes too, and so does a warning or error with no instruction count.
"""

import json
import subprocess
import sys
from pathlib import Path

from scoring import Record, lines


def fits(kernel: Record, want: Record) -> bool:
    return all(kernel.get(field) in (value if isinstance(value, list) else [value]) for field, value in want.items())


def fault(warpwave: str, file: Path, case: Record) -> str | None:
    done = subprocess.run([warpwave, "inspect", str(file), "--json"], capture_output=True, text=True, timeout=20)
    if done.returncode:
        return (
            None
            if case.get("may_decline") and done.returncode == 1
            else f"exit {done.returncode}: {done.stderr.strip()[:200]}"
        )
    result = json.loads(done.stdout)
    found, expected = result["kernels"], case["kernels"]
    alarms = [finding["check"] for finding in result["findings"] if finding["severity"] != "note"]
    if case.get("may_decline") and alarms and all(kernel["instructions"] is None for kernel in found):
        return None
    for want in expected:
        if not any(fits(kernel, want) for kernel in found):
            return f"no kernel like {want}"
    if case.get("clean") and alarms:
        return f"false findings: {alarms}"
    if result["kind"] != case.get("kind", result["kind"]):
        return f"kind {result['kind']}, want {case['kind']}"
    return f"{len(found)} kernels, want {len(expected)}" if len(found) != len(expected) else None


def main(warpwave: str, *folders: str) -> int:
    cases = [(Path(folder), case) for folder in folders for case in lines(Path(folder, "expected.jsonl"))]
    failed = 0
    for folder, case in cases:
        if problem := fault(warpwave, folder / case["file"], case):
            failed += 1
            print(f"{case['file']}: {problem}")
    print(f"{len(cases) - failed}/{len(cases)} listings read correctly")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
