#!/usr/bin/env python3
"""Repeats a corpus into snappy shards shaped like the Hub's, for timing. Needs pyarrow.

usage: scale.py CORPUS.parquet OUT_DIR ROWS [ROWS_PER_SHARD]

Every cell ends in a comment of its own, so that parquet cannot dictionary-encode the repeats.
"""

import hashlib
import random
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

COMMENT = {
    "cuda_source": "//",
    "cuda_host": "#",
    "cuda_device": "//",
    "hip_source": "//",
    "hip_host": "#",
    "hip_device": ";",
}


def marked(row: dict[str, str], name: str) -> dict[str, str]:
    """The row under a new filename, which also ends each cell as a comment."""
    return {"filename": name, **{column: f"{row[column]}\n{mark} {name}\n" for column, mark in COMMENT.items()}}


def main(corpus: str, out: str, rows: str, per_shard: str = "4000") -> None:
    originals, pick = pq.read_table(corpus).to_pylist(), random.Random(0).choice
    Path(out).mkdir(parents=True, exist_ok=True)
    schema = pa.schema((column, pa.string()) for column in ["filename", *COMMENT])
    for shard, first in enumerate(range(0, int(rows), int(per_shard))):
        last = min(first + int(per_shard), int(rows))
        with pq.ParquetWriter(Path(out) / f"train-{shard:05}.parquet", schema, compression="snappy") as writer:
            for start in range(first, last, 1000):
                names = (hashlib.sha1(str(n).encode()).hexdigest() for n in range(start, min(start + 1000, last)))
                group = [marked(pick(originals), name) for name in names]
                writer.write_table(pa.Table.from_pylist(group, schema))


if __name__ == "__main__":
    main(*sys.argv[1:])
