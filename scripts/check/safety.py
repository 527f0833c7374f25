#!/usr/bin/env python3
"""Data that is lost, leaked or miscounted under default settings, each on a small input. Needs pyarrow.

usage: safety.py WARPWAVE [CASE...]

Each case runs in an empty folder, and passes unless an assertion fails.
"""

import contextlib
import http.cookiejar
import json
import os
import re
import resource
import shutil
import socket
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from glob import glob
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from faults import DATA, WARPWAVE, alarms, index, main, ok, reference, run, table, write
from scoring import Record

CASES: list[Callable[[], None]] = []
case = CASES.append
PROGRAM = DATA / "ports/answers/program"


def program(folder: Path = PROGRAM) -> Record:
    columns = {"cuda_source": "cu", "cuda_device": "sass", "hip_source": "hip", "hip_device": "s"}
    return {column: (folder / f"k.{suffix}").read_text() for column, suffix in columns.items()}


def jsonl(path: str, rows: list[Record]) -> str:
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def records(folder: str) -> list[Record]:
    return [
        {**row, "folder": Path(part).parent.name}
        for part in sorted(glob(f"{folder}/*/*.parquet"))
        for row in pq.read_table(part).to_pylist()
    ]


def cleaned(inputs: list[str], *options: str) -> list[Record]:
    ok("index", *inputs, "-o", "out")
    ok("clean", "out", "-o", "cleaned", "--keep-duplicates", *options)
    return records("cleaned")


def cost(*argv: object) -> resource.struct_rusage:
    child = subprocess.Popen(
        [WARPWAVE, *map(str, argv), "--threads", "1", "-q"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert os.WIFEXITED(status), f"{argv[0]} was killed"
    return usage


def seconds(*argv: object) -> float:
    usage = cost(*argv)
    return usage.ru_utime + usage.ru_stime


def row_of_copies(count: int, folder: Path = PROGRAM) -> Record:
    """One row that holds a small kernel under `count` names."""
    row = program(folder)
    [symbol] = re.findall(r"Function : (\S+)", row["cuda_device"])
    arguments = re.sub(r"^_Z(\d+)(.*)", lambda m: m[2][int(m[1]) :], symbol)

    def copies(text: str) -> str:
        return "".join(
            text.replace(symbol, f"_Z6k{n:05}{arguments}")
            .replace("LBB0", f"LBB{n}")
            .replace("func_end0", f"func_end{n}")
            for n in range(count)
        )

    sass_head, sass_code = row["cuda_device"].split("\t\tFunction", 1)
    amd = re.fullmatch(
        r"(.*?)(\t\.protected.*?)(\t\.text\n\t\.p2alignl.*?amdhsa\.kernels:\n)(.*?)(amdhsa\.target.*)",
        row["hip_device"],
        re.S,
    )
    assert amd
    return {
        "cuda_device": sass_head + copies("\t\tFunction" + sass_code),
        "hip_device": amd[1] + copies("\t.text\n" + amd[2]) + amd[3] + copies(amd[4]) + amd[5],
    }


@contextlib.contextmanager
def served(folder: str) -> Iterator[tuple[str, int]]:
    server = subprocess.Popen(
        [WARPWAVE, "serve", folder, "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    try:
        assert server.stdout
        address = next(found for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:(\d+)\S*", line)))
        yield address[0], int(address[1])
    finally:
        server.kill()
        server.wait()


def status(address: str, **headers: str) -> int:
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
    )
    try:
        return int(browser.open(urllib.request.Request(address, headers=headers), timeout=5).status)
    except urllib.error.HTTPError as error:
        return error.code


@case
def an_export_keeps_the_inputs_splits() -> None:
    rows = [{**row, "split": "test" if number % 3 == 0 else "train"} for number, row in enumerate(reference(30))]
    index(rows)
    ok("export", "out", "-o", "pairs")
    given = {row["filename"]: row["split"] for row in rows}
    moved = [example["filename"] for example in records("pairs") if example["folder"] != given[example["filename"]]]
    assert records("pairs") and not moved, f"{len(moved)} examples left their split"


@case
def an_echo_of_the_input_passes_no_gate() -> None:
    index(reference(6))
    ok("export", "out", "-o", "pairs", "--split", "100,0,0")
    jsonl(
        "p.jsonl",
        [{"row_id": e["row_id"], "pair_id": e["pair_id"], "prediction": e["input"]} for e in records("pairs")],
    )
    assert run("score", "out", "p.jsonl", "-o", "scored", "--min", "pass@1=60%").returncode


@case
def a_gate_on_verdicts_fails_when_nothing_ran() -> None:
    row = program()
    ok(
        "index",
        write([{**row, "hip_device": row["hip_device"].replace("global_store_b32", "image_made_up")}]),
        "-o",
        "out",
        "--verify",
    )
    assert [v["verdict"] for v in table("verdicts")] == ["unknown"]
    assert run("report", "out", "--max", "differing_pairs=0").returncode == 1


@case
def redaction_reaches_every_text_and_spelling() -> None:
    row, secret = program(), "// ann@uni.example /home/annlee/a.cu"
    row["cuda_source"] += "// -I/home/erin/inc /data/home/carol/x bob@müller.example jürgen.müller@uni.example\n"
    [out] = cleaned(
        [jsonl("c.jsonl", [{**row, "meta": {"author": secret}, "messages": [{"content": secret}]}])], "--redact"
    )
    left = [word for word in ("ann@", "annlee", "erin", "carol", "bob@", "jürgen") if word in str(out)]
    assert not left, left


@case
def redaction_breaks_no_code() -> None:
    row = program()
    row["cuda_source"] += 'const char *who = "ren\\u00e9e@uni.example";\n'
    [out] = cleaned([jsonl("c.jsonl", [{**row, "meta": json.dumps({"author": "renée@uni.example"})}])], "--redact")
    assert not re.search(r"\\u(?![0-9a-fA-F]{4})", out["cuda_source"] + out["meta"]), out["meta"]


@case
def clean_joins_the_spellings_of_a_column() -> None:
    rows = cleaned(
        [jsonl("a.jsonl", [program()]), jsonl("b.jsonl", [{name.upper(): text for name, text in program().items()}])]
    )
    assert len(rows) == 2 and all(None not in row.values() for row in rows), list(rows[0])


@case
def clean_rounds_no_number() -> None:
    write([{**program(), "id": 2**62 + 1}], "a.parquet")
    write([{**program(), "id": 1.5}], "b.parquet")
    ok("index", "a.parquet", "b.parquet", "-o", "out")
    done = run("clean", "out", "-o", "cleaned", "--keep-duplicates")
    assert "id" in done.stderr if done.returncode else int(records("cleaned")[0]["id"]) == 2**62 + 1


@case
def a_failed_rename_loses_no_export() -> None:
    index(reference(12))
    ok("export", "out", "-o", "pairs")
    before = len(records("pairs"))
    with tempfile.TemporaryDirectory(dir="/dev/shm") as other_disk:
        shutil.move("pairs/train", other_disk)
        os.symlink(f"{other_disk}/train", "pairs/train")
        run("export", "out", "-o", "pairs")
        assert len(records("pairs")) == before and Path("pairs/README.md").exists()


@case
def overwriting_keeps_the_old_index_until_the_new_is_whole() -> None:
    index(reference(3))
    pq.write_table(pa.Table.from_pylist(reference(40)), "bad.parquet", row_group_size=10)
    data = bytearray(Path("bad.parquet").read_bytes())
    start = pq.ParquetFile("bad.parquet").metadata.row_group(3).column(3).dictionary_page_offset
    data[start : start + 64] = b"\xff" * 64
    Path("bad.parquet").write_bytes(data)
    assert run("index", "bad.parquet", "-o", "out", "--overwrite").returncode == 1
    assert json.loads(ok("report", "out", "--json"))["summary"]["rows"] == 3


@case
def a_zeroed_part_is_made_again() -> None:
    index(reference(5))
    launches = table("launches")
    os.remove("out/manifest.json")
    [part] = map(Path, glob("out/launches/*.parquet"))
    part.write_bytes(bytes(part.stat().st_size))
    ok("index", "in.parquet", "-o", "out")
    assert part.read_bytes().startswith(b"PAR1") and table("launches") == launches


@case
def a_pages_checksum_is_checked() -> None:
    pq.write_table(
        pa.Table.from_pylist([program()]),
        "in.parquet",
        compression="none",
        write_page_checksum=True,
        write_statistics=False,
    )
    Path("in.parquet").write_bytes(Path("in.parquet").read_bytes().replace(b"s_endpgm", b"s_endpgn"))
    assert run("index", "in.parquet", "-o", "out").returncode == 1


@case
def identical_rows_are_copies_even_without_a_kernel() -> None:
    index(
        [
            row
            for row in pq.read_table(DATA / "corpus/damaged.parquet").to_pylist()
            if row["cuda_source"] == "// placeholder"
        ][:1]
        * 3
    )
    assert len(table("duplicates")) == 3


@case
def ptx_beside_sass_is_no_second_row() -> None:
    shutil.copytree(PROGRAM, "in", copy_function=shutil.copyfile)
    os.chmod("in", 0o755)
    Path("in/k.ptx").write_text(".version 8.0\n.target sm_89\n.address_size 64\n.visible .entry k()\n{\nret;\n}\n")
    ok("index", "in", "-o", "out")
    assert [row["usable"] for row in table("rows")] == [True]


@case
def an_unused_label_starts_no_kernel() -> None:
    Path("body.s").write_text(
        "s_cmp_eq_u32 s2, 0\ns_cbranch_scc1 done\ns_branch store\nspare_path:\nv_mov_b32 v1, 2.0\n"
        "s_branch store\nstore:\nglobal_store_b32 v0, v1, s[2:3]\ndone:\ns_endpgm\n"
    )
    assert [k["instructions"] for k in json.loads(ok("inspect", "body.s", "--json"))["kernels"]] == [7]


@case
def a_slash_comment_in_a_descriptor_changes_nothing() -> None:
    assert ok("verify", PROGRAM / "k.sass", PROGRAM.parent / "commented.s").startswith("same")


@case
def a_rows_kernels_cost_in_proportion() -> None:
    times = []
    for count in (100, 400):
        row = row_of_copies(count)
        index([row])
        assert len(table("pairs")) == count and not alarms()
        jsonl("p.jsonl", [{"row_id": 0, "prediction": row["hip_device"].replace("s_endpgm", "s_nop 1\ns_endpgm")}])
        times.append(
            [
                seconds("export", "out", "-o", "cut", "--pieces", "--max-lines", 20, "--keep-duplicates"),
                seconds("score", "out", "p.jsonl", "-o", "scored", "--task", "sass-to-amdgcn"),
            ]
        )
        assert records("cut") and len(table("scores", "scored")) == count
    assert all(large < 6 * small + 0.1 for small, large in zip(*times, strict=True)), times


@case
def one_text_takes_memory_in_proportion() -> None:
    index([program()])
    reply = "```\ns_endpgm\n```\n" * 600_000
    source = "".join(
        f"__global__ void k{n}(float*x){{x[threadIdx.x]+={n};}}\nvoid l{n}(){{k{n}<<<1,1>>>(0);}}\n"
        for n in range(150_000)
    )
    peaks = [
        cost(
            "score",
            "out",
            jsonl("p.jsonl", [{"row_id": 0, "prediction": reply}]),
            "-o",
            "scored",
            "--task",
            "sass-to-amdgcn",
        ).ru_maxrss,
        cost("index", jsonl("c.jsonl", [{"cuda_source": source}]), "-o", "large").ru_maxrss,
    ]
    assert max(peaks) < 500 << 10, f"{[peak >> 10 for peak in peaks]} MiB for texts of 10 and 14 MB"


@case
def the_explorer_opens_only_to_its_own_address() -> None:
    index(reference(2))
    with served("out") as (address, port):
        assert (status(address), status(f"http://127.0.0.1:{port}/"), status(address, Host="other.invalid")) == (
            200,
            403,
            403,
        )


@case
def idle_clients_do_not_stall_the_explorer() -> None:
    index(reference(2))
    with served("out") as (address, port), contextlib.ExitStack() as clients:
        for sent in [b""] * 20 + [b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5000\r\n\r\nabc"] * 4:
            clients.enter_context(socket.create_connection(("127.0.0.1", port), timeout=5)).sendall(sent)
        assert status(address, Cookie="other=caf\xe9") == 200


if __name__ == "__main__":
    sys.exit(main(CASES))
