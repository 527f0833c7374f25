#!/usr/bin/env python3
"""What a user would run instead of warpwave, and the floor. Needs pyarrow and duckdb.

usage: peers.py {floor,python,duckdb} SHARD_DIR THREADS

floor   decodes every column and does nothing else.
python  splits the two device columns into kernels, counts opcodes, joins on the mangled name.
duckdb  counts opcodes per kernel in the same two columns, in SQL.
The two peers read two of the six columns and do a small part of warpwave's job.
"""

import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq

SASS_OPCODE = r"/\*[0-9a-f]{4,}\*/\s+(?:@!?\w+\s+)?([A-Z][A-Z0-9_]*)"
AMDGCN_OPCODE = r"\n\t([a-z]\w*)"


def decode(piece: tuple[Path, int]) -> int:
    batches = pq.ParquetFile(piece[0]).iter_batches(64, [piece[1]], use_threads=False)
    return sum(batch.nbytes for batch in batches)


def exact_pairs(sass: str, amdgcn: str) -> list[tuple[str, Counter[str], Counter[str]]]:
    nvidia = {part.split(None, 1)[0]: Counter(re.findall(SASS_OPCODE, part)) for part in sass.split("Function : ")[1:]}
    amd = {
        part.split(None, 1)[0]: Counter(re.findall(AMDGCN_OPCODE, part.split(".Lfunc_end")[0]))
        for part in amdgcn.split("; -- Begin function ")[1:]
    }
    return [(name, nvidia[name], amd[name]) for name in nvidia if name in amd]


def join(piece: tuple[Path, int]) -> int:
    batches = pq.ParquetFile(piece[0]).iter_batches(64, [piece[1]], ["cuda_device", "hip_device"], use_threads=False)
    return sum(
        len(exact_pairs(row["cuda_device"], row["hip_device"])) for batch in batches for row in batch.to_pylist()
    )


def count_in_sql(folder: str, threads: int) -> int:
    import duckdb

    def side(column: str, marker: str, opcode: str) -> str:
        bodies = f"select filename, unnest(string_split({column}, '{marker}')[2:]) body from '{folder}/*.parquet'"
        opcodes = f"unnest(regexp_extract_all(body, '{opcode}', 1))"
        return f"select filename, regexp_extract(body, '^\\S+') symbol, {opcodes} opcode from ({bodies})"

    nvidia = side("cuda_device", "Function : ", SASS_OPCODE)
    amd = side("hip_device", "; -- Begin function ", AMDGCN_OPCODE)
    counts = f"select *, count(*) from ({nvidia} union all {amd}) group by all"
    return int(duckdb.connect(config={"threads": threads}).sql(f"select count(*) from ({counts})").fetchall()[0][0])


def main(peer: str, folder: str, threads: str) -> None:
    if peer == "duckdb":
        print(count_in_sql(folder, int(threads)))
        return
    pieces = [
        (path, group)
        for path in sorted(Path(folder).glob("*.parquet"))
        for group in range(pq.ParquetFile(path).num_row_groups)
    ]
    executor, work = {"floor": (ThreadPoolExecutor, decode), "python": (ProcessPoolExecutor, join)}[peer]
    with executor(int(threads)) as pool:
        print(sum(pool.map(work, pieces)))


if __name__ == "__main__":
    main(*sys.argv[1:])
