#!/usr/bin/env python3
"""Times every command and its Python function on a small and a large input. Needs pyarrow and Linux.

Each job is run by each build in turns, and its quickest run is kept. A build reads only indexes that it wrote itself.
A Python function is timed without the interpreter's start and its imports, though its peak memory includes them.
`compile` gets shell scripts that stand in for the compilers, so its time is warpwave's own and theirs.
The targets are ratios of CPU time to that of the release 6ed288e. A baseline that cannot do a job gets a dash.
"""

import argparse
import json
import multiprocessing
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

from timing import Cost, JobFailed, measure

DATA = Path(__file__).resolve().parents[2] / "data"
TUTORIAL = DATA / "tutorial"
LONG_PAIR_INSTRUCTIONS = 100_000
# Running the kernels takes some twenty times as long as a plain job, so it gets only the first rows.
RUN_ROWS = 640
# Some real programs have this finding, and `clean` refuses to write those.
UNWRITABLE = "invalid_utf8"


class Job(NamedTuple):
    """`{name}` in a command, and `name` in Python, is a path of the input, its `index`, or a new folder `out`."""

    name: str
    command: str | None
    python: str | None
    inputs: tuple[str, ...] = ("small", "large")
    target: float | None = None
    # Commands that are run first, and are not timed.
    setup: tuple[str, ...] = ()


CORPORA = ("small", "large", "programs")
INDEX = "index {corpus} -o {out} -q"
PYTHON_INDEX = "warpwave.index(corpus, out, progress=False{})"
JOBS = [
    Job("index", INDEX, PYTHON_INDEX.format(""), ("large",), 0.7),
    Job("index", INDEX, PYTHON_INDEX.format(""), ("damaged", "programs"), 0.5),
    Job("index", INDEX, PYTHON_INDEX.format(""), ("small", "long pair")),
    Job("index --threads 1", f"{INDEX} --threads 1", None, ("large",)),
    *(
        Job(
            f"index --{flag}",
            f"{INDEX} --{flag} --limit {RUN_ROWS}",
            PYTHON_INDEX.format(f", {flag}=True, limit={RUN_ROWS}"),
            target=target,
        )
        for flag, target in [("verify", 1.0), ("align", 0.7)]
    ),
    Job("to_tables", None, "warpwave.to_tables(frame, progress=False)"),
    Job("merge", "merge {out} -q", None, setup=(f"{INDEX} --shard 0/2", f"{INDEX} --shard 1/2")),
    Job("open", None, "warpwave.open(index).pairs"),
    Job("report", "report {index}", "warpwave.open(index).report._repr_html_()"),
    Job("serve", "serve {index} --port 0", None),
    Job("show", "show {index} matMulTiled", "warpwave.open(index).pair('matMulTiled')"),
    Job("similar", "similar {index} matMulTiled", "warpwave.similar(index, 'matMulTiled')"),
    Job("compare, one index", "compare {index}", "warpwave.review(index)"),
    Job("compare, two", "compare {index} {index} -o {out}", "warpwave.compare(index, index, out)"),
    *(
        Job(
            f"{name} {flag}".strip(),
            f"{name} {{index}} -o {{out}} -q --drop-findings {UNWRITABLE} {flag}",
            f"warpwave.{name}(index, out, progress=False, drop_findings={UNWRITABLE!r}, keep_duplicates={bool(flag)})",
            CORPORA,
            0.6,
        )
        for name in ["export", "clean"]
        for flag in ["", "--keep-duplicates"]
    ),
    Job("score", "score {index} {predictions} -o {out} -q", "warpwave.score(index, predictions, out, progress=False)"),
    Job("reward", None, "warpwave.reward(index)(completions=replies['prediction'], row_id=replies['row_id'])"),
    Job(
        "Index.score",
        None,
        "list(map(warpwave.open(index).score, replies['prediction'], replies['row_id']))",
    ),
    Job("inspect", "inspect {sass}", "warpwave.inspect(sass)"),
    Job("verify", "verify {sass} {amdgcn}", "warpwave.verify(sass, amdgcn)"),
    Job("run", "run {amdgcn} {launch}", "warpwave.run(amdgcn, launch)"),
    Job("compile", "compile {sources} -o {out} -q", "warpwave.compile(sources, out, progress=False)"),
    Job("completions", "completions bash", None, ("small",)),
]

TIMED_CALL = """
import json, pathlib, resource, sys, time
import numpy, pyarrow.dataset, pyarrow.parquet, warpwave
names = {name: pathlib.Path(path) for name, path in json.loads(sys.argv[2]).items()}
if "replies" in sys.argv[1]:
    names["replies"] = pyarrow.parquet.read_table(names["predictions"]).to_pydict()
if "frame" in sys.argv[1]:
    names["frame"] = pyarrow.parquet.read_table(names["corpus"])
def cpu():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
cpu_before, start = cpu(), time.perf_counter()
eval(sys.argv[1], globals() | names)
print(cpu() - cpu_before, time.perf_counter() - start)
"""

STAND_IN_COMPILER = f"""#!/bin/sh
for last; do :; done
case "$*" in
    --version*) echo "stand-in version 1"; exit ;;
    --dump-sass*) exec cat "$last" ;;
    --print-code*) exit ;;
    *-cubin*) cell=cuda_device ;;
    *-Xcompiler*) cell=cuda_host ;;
    *--cuda-host-only*) cell=hip_host ;;
    *) cell=hip_device_mended ;;
esac
cp {shlex.quote(str(TUTORIAL))}/$cell "$last"
"""


def lengthened(sass: str, amdgcn: str, additions: int) -> tuple[str, str]:
    """The tutorial's listings, with a chain of additions before the store of the kernel `invert`."""
    before, function = sass.split("Function : _Z6invert")
    heading, rest = function.split("/*0000*/", 1)
    body, end = rest.split("..........", 1)
    instructions = re.findall(r"/\*[0-9a-f]{4}\*/\s+(.*?)\s*;", "/*0000*/" + body)
    store = next(place for place, text in enumerate(instructions) if text.startswith("STG"))
    value = instructions[store].split()[-1]
    instructions[store:store] = (f"IADD3 {value}, {value}, {number % 61:#x}, RZ" for number in range(additions))
    lines = (
        f"/*{16 * place:04x}*/ {f'BRA {16 * place:#x}' if text.startswith('BRA') else text} ;\n"
        for place, text in enumerate(instructions)
    )
    code, rest = amdgcn.rsplit("\tglobal_store_b32", 1)
    value = rest.split(",")[1].strip()
    chain = "".join(f"\tv_add_nc_u32_e32 {value}, {number % 61}, {value}\n" for number in range(additions))
    return (
        f"{before}Function : _Z6invert{heading}{''.join(lines)}..........{end}",
        f"{code}{chain}\tglobal_store_b32{rest}",
    )


def write_kernel_inputs(folder: Path, *, additions: int, programs: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    listings = [(TUTORIAL / name).read_text() for name in ["cuda_device", "hip_device_mended"]]
    sass, amdgcn = lengthened(listings[0], listings[1], additions)
    (folder / "sass").write_text(sass)
    (folder / "amdgcn").write_text(amdgcn)
    (folder / "pair.jsonl").write_text(json.dumps({"cuda_device": sass, "hip_device": amdgcn}))
    arguments = [{"type": "int32", "count": 1024}, {"type": "int32", "value": 1024}]
    launch = {"kernel": "invert", "grid": [8], "block": [128], "arguments": arguments}
    (folder / "launch").write_text(json.dumps(launch))
    for number in range(programs):
        for platform, source in [("cuda", "brighten.cu"), ("hip", "brighten.hip")]:
            program = folder / "sources" / f"program{number}-{platform}"
            program.mkdir(parents=True, exist_ok=True)
            (program / "main.cu").write_text((TUTORIAL / source).read_text())


def write_inputs(work: Path, corpus: Path, predictions: Path, rows: int) -> None:
    """Runs in a process of its own, because a child's peak memory starts at its parent's."""
    import pyarrow as pa
    import pyarrow.parquet as pq
    import scale

    write_kernel_inputs(work / "small", additions=0, programs=1)
    write_kernel_inputs(work / "large", additions=LONG_PAIR_INSTRUCTIONS, programs=100)
    scale.main(str(corpus), str(work / "large/corpus"), str(rows))
    originals, replies = pq.read_table(corpus).to_pylist(), pq.read_table(predictions).to_pylist()
    places = {row["filename"]: place for place, row in enumerate(originals)}
    some = [{"row_id": places[reply["filename"]], "prediction": reply["prediction"]} for reply in replies[::10]]
    pq.write_table(pa.Table.from_pylist(some), work / "small/predictions")
    # Each copy ends in a line that names it. A prediction is for the last copy of its row in the first shard.
    copies = pq.read_table(work / "large/corpus/train-00000.parquet", columns=["hip_device"])[0].to_pylist()
    last_copies = {text.rsplit("\n", 2)[0]: place for place, text in enumerate(copies)}
    every = [
        {"row_id": last_copies[listing], "prediction": reply["prediction"]}
        for reply in replies
        if (listing := originals[places[reply["filename"]]]["hip_device"]) in last_copies
    ]
    pq.write_table(pa.Table.from_pylist(every), work / "large/predictions")
    (work / "compiler").write_text(STAND_IN_COMPILER)
    (work / "compiler").chmod(0o755)


def page_questions() -> Iterator[str]:
    """What the explorer's page asks as a user searches, sorts, filters, and opens some code."""

    def where(column: str, test: str, value: str) -> list[dict[str, str]]:
        return [{"column": column, "test": test, "value": value}]

    def of_list(name: str, **query: object) -> str:
        return f"api/list/{name}?" + quote(json.dumps({"limit": 50, **query}))

    shown = ["row_id", "pair_id", "name", "filename", "fate", "sass_instructions", "instructions_gap"]
    yield ""
    yield of_list("pairs", columns=shown, search="median")
    yield of_list("pairs", columns=shown, sort="-instructions_gap")
    yield of_list("pairs", columns=shown, filters=where("sass_loops", "ge", "1"), sort="name", offset=5000)
    yield of_list("rows", search="123")
    yield of_list("findings", search="kernel")
    yield of_list("rows", filters=where("leads_group", "is", "true"), sort="-group_size")
    yield of_list("opcodes", filters=where("opcode", "is", "FFMA"), sort="-count")
    yield "api/cell/100/hip_device/0"
    yield "api/pair/100/0"


def ask_as_the_page_does(address: str) -> None:
    for question in page_questions():
        build_opener(ProxyHandler({})).open(address + question).read()


@dataclass
class Build:
    """The command, or an interpreter that has the package."""

    program: str
    is_python: bool
    indexes: Path

    def run(self, job: Job, input_name: str, paths: dict[str, Path]) -> Cost:
        text = (job.python if self.is_python else job.command) or ""
        index = self.indexes / input_name
        if re.search(r"[{(]index\b", text) and not index.exists():
            self.execute(PYTHON_INDEX.format("") if self.is_python else INDEX, {**paths, "out": index})
        with tempfile.TemporaryDirectory(dir=self.indexes.parent) as scratch:
            paths = {**paths, "index": index, "out": Path(scratch, "out")}
            for command in job.setup:
                self.execute(command, paths)
            return self.execute(text, paths)

    def execute(self, text: str, paths: dict[str, Path]) -> Cost:
        if self.is_python:
            cost, printed = measure([self.program, "-c", TIMED_CALL, text, json.dumps(paths, default=str)])
            cpu_seconds, wall_seconds = map(float, printed.split()[-2:])
            return Cost(cpu_seconds, wall_seconds, cost.peak_mib)
        arguments = [word.format_map(paths) for word in text.split()]
        return measure([self.program, *arguments], visit=ask_as_the_page_does if arguments[0] == "serve" else None)[0]


def check_every_command_has_a_job(warpwave: str) -> None:
    listed = set(re.findall(r"^  ([a-z]+)  ", measure([warpwave, "--help"])[1], re.MULTILINE))
    if untimed := listed - {job.command.split()[0] for job in JOBS if job.command} - {"help"}:
        sys.exit(f"no job times {', '.join(sorted(untimed))}; add one to JOBS")


def quickest(build: Build, baseline: Build | None, job: Job, name: str, paths: dict[str, Path], rounds: int) -> str:
    """The figures of a line of the table."""
    own, earlier = [], []
    for _ in range(rounds):
        own.append(build.run(job, name, paths))
        try:
            earlier += [baseline.run(job, name, paths)] if baseline else []
        except JobFailed:
            baseline = None
    best = min(own)
    figures = f"{best.cpu_seconds:8.3f}{best.wall_seconds:8.3f}{best.peak_mib:6.0f}"
    ratios = [f"{new / old:.2f}" for new, old in zip(best, min(earlier), strict=True)] if earlier else ["-"] * 3
    return figures + "".join(f"{ratio:>8}" for ratio in ratios)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("warpwave", help="the command to time")
    parser.add_argument("--baseline", help="another build of the command, to compare with")
    parser.add_argument("--python", help="an interpreter that has the package; without it, Python is not timed")
    parser.add_argument("--baseline-python", help="one that has another build of the package")
    parser.add_argument("--only", default="", help="a regular expression for a line's start, such as 'export.*large'")
    parser.add_argument("--rounds", type=int, default=2, help="runs of each job by each build (2)")
    parser.add_argument("--rows", type=int, default=8000, help="rows of the large corpus (8000)")
    parser.add_argument("--programs", type=Path, help="a corpus of real programs, as `warpwave compile` makes it")
    parser.add_argument("--corpora", type=Path, default=DATA / "corpus", help="where the reference corpora are")
    return parser.parse_args()


def main(options: argparse.Namespace, work: Path) -> None:
    check_every_command_has_a_job(options.warpwave)
    reference = options.corpora / "reference.parquet"
    predictions = options.corpora / "reference.predictions.parquet"
    writer = multiprocessing.Process(target=write_inputs, args=(work, reference, predictions, options.rows))
    writer.start()
    writer.join()
    if writer.exitcode:
        sys.exit("the inputs could not be made")
    os.environ.update(dict.fromkeys(["NVCC", "CUOBJDUMP", "NVDISASM", "HIPCC"], str(work / "compiler")))
    inputs = {
        "small": {"corpus": reference, **{path.name: path for path in (work / "small").iterdir()}},
        "large": {path.name: path for path in (work / "large").iterdir()},
        "damaged": {"corpus": options.corpora / "damaged.parquet"},
        "long pair": {"corpus": work / "large/pair.jsonl"},
        **({"programs": {"corpus": options.programs}} if options.programs else {}),
    }

    def build(program: str | None, name: str) -> Build | None:
        return Build(program, name.endswith("python"), work / name) if program else None

    builds = {
        "command": (build(options.warpwave, "command"), build(options.baseline, "baseline")),
        "Python": (build(options.python, "python"), build(options.baseline_python, "baseline-python")),
    }
    print(f"{'':68}Over the baseline's")
    print(f"{'Job':26}{'Input':10}{'Through':8}{'CPU s':>8}{'Wall s':>8}{'MiB':>6}     CPU    wall  memory  Target")
    for job in JOBS:
        for name in filter(inputs.__contains__, job.inputs):
            for through, (own, baseline) in builds.items():
                start = f"{job.name:26}{name:10}{through:8}"
                if own and (job.python if own.is_python else job.command) and re.match(options.only, start):
                    figures = quickest(own, baseline, job, name, inputs[name], options.rounds)
                    print(f"{start}{figures}{job.target or '':8}".rstrip(), flush=True)
    if not options.programs:
        print("Real programs were not timed; give them with --programs.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        try:
            main(parse_arguments(), Path(folder))
        except JobFailed as failure:
            sys.exit(f"a job failed: {failure}")
