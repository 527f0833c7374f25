"""warpwave takes the files, and gives the split names, that `load_dataset` does."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).parents[2]
SHARD = "data/{}-00000-of-00001.parquet"
LOAD = """
import datasets, json
datasets.config.USE_PARQUET_EXPORT = False  # It would ask another host than the loopback Hub.
splits = datasets.load_dataset("acme/kernels")
print(json.dumps(sorted([name, split] for split, rows in splits.items() for name in rows["filename"])))
"""

# Each layout is a card's configs, and the files.
LAYOUTS = {
    "shards": (None, [*map(SHARD.format, ["train", "test_easy", "test_hard", "val"]), "data/all.parquet"]),
    "folders": (None, ["train/a.parquet", "x/my-eval/b.parquet", "dev2/train.parquet", "all.parquet", "test.parquet"]),
    "names": (None, ["a/train_0.parquet", "b.valid.parquet", "Test.parquet", "latest.parquet"]),
    "everything": (None, ["a/x.parquet", "_b/x.parquet", "__c/x.parquet", ".d/x.parquet", "e/.x.parquet"]),
    "formats": (None, ["a.jsonl", "b.jsonl", "c.parquet"]),
    "bare config": ("- config_name: default", [SHARD.format("easy"), "all.parquet"]),
    "data_dir": ("- {config_name: one, data_dir: one}", ["one/test.parquet", "one/x.parquet", "two/test.parquet"]),
    "one glob": ("- {config_name: one, data_files: '*.parquet'}", ["test.parquet", "x.parquet", "a/x.parquet"]),
    "codecs": (None, ["a.parquet.gzip", "b.parquet.snappy", "c/metadata.jsonl", "d/metadata.jsonl", "metadata.jsonl"]),
    "hidden": ("- {<<: {data_files: '.raw/*'}, config_name: one}", [".raw/a.parquet", ".raw/.b.parquet", "c.parquet"]),
}


def content(path):
    row = {"filename": path, "cuda_source": "int a;"}
    if path.endswith(".jsonl"):
        return json.dumps(row).encode()
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([row]), file)
    return file.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_rows_in_the_same_splits(layout, tmp_path):
    configs, paths = LAYOUTS[layout]
    files = {path: content(path) for path in paths}
    if configs:
        files["README.md"] = f"---\nconfigs:\n{configs}\n---\n".encode()
    serve = ["cargo", "run", "-q", "--example", "loopback_hub", "--", "hf_loopback"]
    for number, (path, data) in enumerate(files.items()):
        (tmp_path / str(number)).write_bytes(data)
        serve.append(f"{path}={tmp_path / str(number)}")
    with subprocess.Popen(serve, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        settings = {
            "HF_ENDPOINT": server.stdout.readline().split()[0],
            "HF_HOME": str(tmp_path / "home"),
            "HF_TOKEN": "hf_loopback",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        }
        index = ["cargo", "run", "-q", "--bin", "warpwave", "--", "index", "hf://datasets/acme/kernels"]
        subprocess.run([*index, "-o", tmp_path / "out"], cwd=ROOT, env=os.environ | settings, check=True)
        theirs = subprocess.check_output([sys.executable, "-c", LOAD], env=os.environ | settings)
    ours = pq.read_table(tmp_path / "out/rows").to_pylist()
    assert sorted([row["filename"], row["split"]] for row in ours) == json.loads(theirs)
