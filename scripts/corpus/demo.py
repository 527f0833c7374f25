#!/usr/bin/env python3
"""Cuts the sample that `warpwave index --demo` reads from two keyed corpora. Needs pyarrow.

usage: demo.py CORPUS_DIR OUT_DIR

CORPUS_DIR holds reference.parquet and damaged.parquet, each with its .key.jsonl. This writes demo.parquet, in which
each row is named after its program, and demo.key.jsonl, the vendors' tools' answers for the sound rows.
"""

import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from records import Record, read_keyed, write_lines

SOUND = [
    "saxpy_bandwidth",
    "lab3_tiled_matmul",
    "reduce_variants",
    "histogram_equalize",
    "conjugate_gradient",
    "floyd_warshall",
    "fir_filter_streams",
    "letter_frequency",
    "vector_type_parameters",
    "explicit_specialisations",
    "half_and_half2_math",
    "warp_shuffles_and_votes",
    "register_spills",
    "cub_header_on_nvidia_only",
    "host_only_no_kernel",
]
# A program, and what was done to it.
PLANTED = [
    ("letter_frequency", "exact"),
    ("fir_filter_streams", "reformatted"),
    ("connected_components", "cut_sass"),
    ("wave_equation_1d", "compiler_message"),
]
# One sound row gets a mistranslation that changes no opcode and no count, so that only a run can find it. The edit of
# the listing is the one that the compiler makes for the edit of the source: 255 and 256 as the bits of a float.
MISTRANSLATED = "histogram_equalize"
MISTRANSLATION = {"hip_source": ("255.0f", "256.0f"), "hip_device": ("0x437f0000", "0x43800000")}


def mistranslated(row: Record) -> Record:
    assert all(row[column].count(right) == 1 for column, (right, _) in MISTRANSLATION.items())
    return row | {column: row[column].replace(right, wrong) for column, (right, wrong) in MISTRANSLATION.items()}


def main(corpus: Path, out: Path) -> None:
    reference = {key["program"]: (key, row) for row, key in read_keyed(corpus / "reference")}
    damaged = {
        (key["program"], key.get("damage") or key.get("copy")): row for row, key in read_keyed(corpus / "damaged")
    }
    rows = [reference[program][1] | {"filename": program} for program in SOUND]
    rows = [mistranslated(row) if row["filename"] == MISTRANSLATED else row for row in rows]
    rows += [damaged[program, change] | {"filename": f"{program}_{change}"} for program, change in PLANTED]
    table = pa.Table.from_pylist(rows)
    pq.write_table(
        table,
        out / "demo.parquet",
        compression="zstd",
        compression_level=19,
        use_dictionary=False,
        write_statistics=False,
    )
    write_lines(out / "demo.key.jsonl", (reference[program][0] | {"filename": program} for program in SOUND))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
