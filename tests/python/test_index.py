import json
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import warpwave

COMMAND = Path(sys.executable).with_name("warpwave")


def test_tables_are_attributes_with_the_vendors_figures(demo, root):
    opened = warpwave.open(demo.path)
    assert all(isinstance(getattr(opened, name), pa.Table) for name in ["rows", "kernels", "pairs", "findings"])
    pairs = opened.pairs.to_pandas().set_index(["filename", "cuda_symbol"]).sort_index()
    key = json.loads((root / "data" / "demo.key.jsonl").read_text().splitlines()[0])
    kernel = key["kernels"][0]["cuda"]
    assert pairs.loc[[(key["filename"], kernel["symbol"])]].sass_instructions.item() == kernel["instructions"]
    assert "pairs" in dir(opened) and pickle.loads(pickle.dumps(opened)).pairs.equals(opened.pairs)
    with pytest.raises(AttributeError, match="instructions=True"):
        _ = opened.instructions


def test_a_scan_filters_and_every_column_is_described(demo):
    wanted = pc.field("opcode") == "FFMA"
    scanned = demo.scan("opcodes").to_table(columns=["count"], filter=wanted)
    assert scanned.num_rows > 0 and scanned.equals(demo.opcodes.filter(wanted).select(["count"]))
    assert all(all(demo.describe(name).values()) for name in demo.counts)
    assert list(demo.describe("pairs")) == demo.pairs.column_names


def test_a_list_of_paths_and_options_reach_the_job(demo_rows, tmp_path, capsys):
    renamed = demo_rows.rename_columns({"cuda_device": "sass"})
    for name in "ab":
        pq.write_table(renamed.slice(0, 2), tmp_path / f"{name}.parquet")
    inputs = [tmp_path / "a.parquet", str(tmp_path / "b.parquet")]
    out = warpwave.index(inputs, tmp_path / "out", columns={"cuda_device": "sass"}, limit=3, instructions=True)
    assert out.rows["usable"].to_pylist() == [True] * 3 and out.instructions.num_rows > 0
    assert (out.path / "report.html").exists()
    shown = capsys.readouterr()
    assert "100%" in shown.err and "3 rows" in shown.err and shown.out == ""


def test_errors_are_specific(demo, demo_file, tmp_path):
    def index(inputs, output=tmp_path / "out", **options):
        return warpwave.index(inputs, output, progress=False, **options)

    (tmp_path / "cut.parquet").write_bytes(demo_file.read_bytes()[:999])
    damaged = shutil.copytree(demo, tmp_path / "damaged")
    next((damaged / "pairs").iterdir()).unlink()
    for error, words, call in [
        (FileNotFoundError, "gone.parquet", lambda: index(tmp_path / "gone.parquet")),
        (warpwave.InputError, "cut.parquet", lambda: index(tmp_path / "cut.parquet")),
        (warpwave.FolderInUseError, "not empty", lambda: index(demo_file, tmp_path)),
        (warpwave.UsageError, "sass", lambda: index(demo_file, columns={"sass": "x"})),
        (ValueError, "threads", lambda: index(demo_file, threads=0)),
        (warpwave.UsageError, "at least one", lambda: index([])),
        (warpwave.BadIndexError, "manifest", lambda: warpwave.open(tmp_path)),
        (warpwave.BadIndexError, "missing", lambda: warpwave.open(damaged).pairs),
    ]:
        with pytest.raises(error, match=words) as raised:
            call()
        assert isinstance(raised.value, warpwave.WarpwaveError)


def wait_for_a_part(folder):
    deadline = time.monotonic() + 120
    while not any(folder.glob("rows/*.parquet")):
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_an_interrupt_stops_the_job_and_the_same_call_ends_it(shards, tmp_path, assert_like_a_plain_run):
    # This thread gets to run only because the job lets go of the GIL.
    interrupter = threading.Thread(target=lambda: (wait_for_a_part(tmp_path), os.kill(os.getpid(), signal.SIGINT)))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    interrupter.start()
    with pytest.raises(KeyboardInterrupt):
        warpwave.index(shards, tmp_path, threads=1, progress=False)
    interrupter.join()
    signal.signal(signal.SIGINT, before)
    with pytest.raises(warpwave.UnfinishedIndexError):
        warpwave.open(tmp_path)
    assert_like_a_plain_run(warpwave.index(shards, tmp_path, progress=False))


def test_the_command_has_its_exit_statuses_and_hears_ctrl_c(shards, tmp_path):
    def run(*arguments):
        return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, cwd=tmp_path)

    assert run("--version").stdout == f"warpwave {warpwave.__version__}\n"
    assert [run("index").returncode, run("index", "gone", "-o", "x").returncode] == [2, 1]
    job = subprocess.Popen(
        [COMMAND, "index", shards, "-o", tmp_path / "out", "--threads", "1"],
        stderr=subprocess.PIPE,
        # A background job inherits SIGINT as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for_a_part(tmp_path / "out")
    job.send_signal(signal.SIGINT)
    assert b"Traceback" not in job.communicate()[1] and job.returncode == -signal.SIGINT
    assert not (tmp_path / "out" / "manifest.json").exists()


def test_a_forked_child_can_index(demo, tmp_path):
    options = {"limit": 2, "progress": False}
    child = multiprocessing.get_context("fork").Process(None, warpwave.index, None, (warpwave.DEMO, tmp_path), options)
    child.start()
    child.join(120)
    assert child.exitcode == 0 and warpwave.open(tmp_path).rows.equals(demo.rows.slice(0, 2))


def test_a_folder_of_format_1_opens(root):
    index = warpwave.open(root / "data" / "format-1")
    assert {name: index.table(name).num_rows for name in index.counts} == index.counts
    assert "matMulTiled(float*, float*, float*, int, int, int)" in index.pairs["name"].to_pylist()
