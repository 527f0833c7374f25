"""Reads and writes corpora and their keys. A corpus is STEM.parquet, and its key is STEM.key.jsonl."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

Record = dict[str, Any]


def read_keyed(stem: Path | str) -> list[tuple[Record, Record]]:
    """Each row with its key."""
    rows = pq.read_table(f"{stem}.parquet").to_pylist()
    keys = map(json.loads, Path(f"{stem}.key.jsonl").read_text(encoding="utf-8").splitlines())
    return list(zip(rows, keys, strict=True))


def write_lines(path: Path | str, records: Iterable[Record]) -> None:
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def write_keyed(stem: str, keyed: list[tuple[Record, Record]]) -> None:
    rows = pa.Table.from_pylist([row for row, _ in keyed])
    pq.write_table(rows, f"{stem}.parquet", compression="zstd", row_group_size=32)
    write_lines(f"{stem}.key.jsonl", (key for _, key in keyed))


def write_predictions(stem: str, keyed: list[tuple[str, Record]]) -> None:
    """Writes texts and their keys beside the corpus whose rows they translate."""
    write_keyed(
        f"{stem}.predictions", [({"filename": key["filename"], "prediction": text}, key) for text, key in keyed]
    )
