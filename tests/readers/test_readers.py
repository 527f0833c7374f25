"""Other tools open every table as it is, also one without records, and read pyarrow's, Polars' and DuckDB's files."""

import json
import subprocess
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).parents[2]
DEMO = pq.read_table(ROOT / "data/demo.parquet")


def index(out, *arguments):
    command = ["cargo", "run", "-q", "--bin", "warpwave", "--", "index", "-o", out, *arguments]
    subprocess.run(command, cwd=ROOT, check=True)
    counts = json.loads((out / "manifest.json").read_text())["counts"]
    return {folder: counts[folder.name] for folder in out.glob("[!.]*") if folder.is_dir()}


@pytest.fixture(scope="module", params=["several parts", "no rows"])
def tables(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    # The last row alone leaves some columns wholly null, which must not change their type.
    parts = (
        [DEMO.slice(0, 8), DEMO.slice(DEMO.num_rows - 1)] if request.param == "several parts" else [DEMO.slice(0, 0)]
    )
    for number, part in enumerate(parts):
        pq.write_table(part, folder / f"{number}.parquet")
    tables = index(tmp_path_factory.mktemp("out"), folder, "--instructions")
    assert {"rows", "kernels", "pairs", "opcodes", "findings", "duplicates"} <= {table.name for table in tables}
    return tables


@pytest.mark.parametrize(
    "read",
    [
        pytest.param(pd.read_parquet, id="pandas"),
        pytest.param(lambda folder: pl.read_parquet(folder / "*.parquet"), id="polars"),
        pytest.param(lambda folder: duckdb.read_parquet(f"{folder}/*.parquet").df(), id="duckdb"),
    ],
)
def test_every_table_opens(tables, read):
    for folder, records in tables.items():
        frame = read(folder)
        assert list(frame.columns) == pq.read_table(folder).column_names
        assert list(frame.columns[:2]) == ["row_id", "filename"]
        assert list(frame["row_id"]) == pq.read_table(folder)["row_id"].to_pylist()
        assert len(frame) == records


def test_every_column_is_flat_and_described(tables):
    for folder in tables:
        for field in pq.read_table(folder).schema:
            assert field.type in (pa.bool_(), pa.int64(), pa.float64(), pa.string(), pa.binary())
            assert field.metadata[b"description"], f"{folder.name}.{field.name}"


def cast(kind):
    return DEMO.cast(pa.schema((name, kind) for name in DEMO.column_names))


WRITERS = {
    "large.parquet": lambda path: pq.write_table(cast(pa.large_string()), path, compression="brotli"),
    "binary.parquet": lambda path: pq.write_table(cast(pa.binary()), path, compression="lz4", row_group_size=3),
    "v2.parquet": lambda path: pq.write_table(
        DEMO, path, data_page_version="2.0", write_batch_size=2, data_page_size=1
    ),
    "delta.parquet": lambda path: pq.write_table(DEMO, path, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
    "fallback.parquet": lambda path: pq.write_table(DEMO, path, write_batch_size=2, dictionary_pagesize_limit=9999),
    "categorical.parquet": lambda path: DEMO.to_pandas().astype("category").to_parquet(path, index=True),
    "polars.parquet": lambda path: pl.from_arrow(DEMO).write_parquet(path),
    "duckdb.parquet": lambda path: duckdb.from_arrow(DEMO).write_parquet(str(path)),
    "pandas.jsonl.gz": lambda path: DEMO.to_pandas().to_json(path, orient="records", lines=True),
}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    out = tmp_path_factory.mktemp("demo")
    index(out, "--demo")
    return out


@pytest.mark.parametrize("name", WRITERS)
def test_other_tools_files_give_the_same_tables(name, expected, tmp_path):
    WRITERS[name](tmp_path / name)
    for folder in index(tmp_path / "out", tmp_path / name):
        ours, theirs = pq.read_table(folder), pq.read_table(expected / folder.name)
        columns = [column for column in ours.column_names if column != "input"]
        assert ours.select(columns).equals(theirs.select(columns)), folder.name
