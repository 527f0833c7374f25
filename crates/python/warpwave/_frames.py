"""Data sets and data frames as Arrow batches, and as the files that `index` reads."""

import hashlib
import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    import pyarrow

_BATCH_ROWS = 256


def is_data(value: object) -> bool:
    """Whether it holds rows, and not paths."""
    return isinstance(value, Mapping) or any(
        hasattr(value, name) for name in ("with_format", "column_names", "schema", "columns")
    )


def save(data: Any, folder: Path) -> list[str]:
    """Writes rows as parquet, a file for each split. Each is named by its content, so the same call resumes its job."""
    has_splits = isinstance(data, Mapping) and hasattr(data, "with_format")
    return [_save(rows, folder, split) for split, rows in (data.items() if has_splits else [(None, data)])]


def _save(data: Any, folder: Path, split: str | None) -> str:
    import pyarrow
    import pyarrow.parquet

    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch, "rows")
        writer = None
        for batch in batches(data):
            if split is not None and "split" not in batch.schema.names:
                batch = batch.append_column("split", pyarrow.array([str(split)] * len(batch)))
            writer = writer or pyarrow.parquet.ParquetWriter(draft, batch.schema, compression="zstd")
            writer.write_table(pyarrow.table(batch).cast(writer.schema))
        if writer is None:
            raise InputError("the data has no rows" if split is None else f"the split {split} has no rows")
        writer.close()
        digest = hashlib.sha256()
        with draft.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
        path = folder / f"rows-{digest.hexdigest()[:16]}.parquet"
        # A job knows a large file by its time too, so one that is there stays.
        if not path.exists():
            os.replace(draft, path)
    return str(path)


def remove_unused(folder: Path, manifest: Mapping[str, Any]) -> None:
    """Removes the rows that were saved for an index that has been replaced."""
    used = {Path(source["path"]).name for source in manifest["inputs"] if "path" in source}
    for path in folder.glob("rows-*.parquet"):
        if path.name not in used:
            path.unlink()


def batches(data: Any) -> Iterator["pyarrow.RecordBatch"]:
    import pyarrow

    if hasattr(data, "with_format"):
        if isinstance(data, Mapping):
            raise TypeError(f"give one split of the data set, such as data[{next(iter(data), 'train')!r}]")
        # This follows a selection or a shuffle, which the data set's own table does not.
        tables = data.with_format("arrow").iter(_BATCH_ROWS)
    elif isinstance(data, pyarrow.RecordBatchReader):
        tables = (pyarrow.Table.from_batches([batch]) for batch in data)
    else:
        tables = [pyarrow.table(data)]
    for table in tables:
        yield from table.to_batches(_BATCH_ROWS)


def stream(batch: "pyarrow.RecordBatch") -> bytes:
    import pyarrow

    # A slice of views or of a dictionary would take all of its array's text along, so each batch gets its own.
    shared = (pyarrow.string_view(), pyarrow.binary_view())
    columns = [
        column.dictionary_decode() if pyarrow.types.is_dictionary(column.type) else column for column in batch.columns
    ]
    columns = [column.cast(pyarrow.large_binary()) if column.type in shared else column for column in columns]
    batch = pyarrow.record_batch(columns, names=batch.schema.names)
    sink = pyarrow.BufferOutputStream()
    with pyarrow.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return bytes(sink.getvalue())
