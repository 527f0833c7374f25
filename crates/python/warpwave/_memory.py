"""Listings and rows that are already in memory."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _arguments, _frames, _native
from ._progress import watching
from ._tables import Tables
from .errors import InputNotFoundError, StorageError

Listing = str | bytes | os.PathLike[str]


def inspect(listing: Listing, *, arch: str | Iterable[str] = ()) -> dict[str, Any]:
    """Parses one listing, source or binary, and returns what `warpwave inspect --json` prints.

    A `str` is the text itself; give a `pathlib.Path` to read a file. `arch` chooses among the targets of a binary.

    >>> inspect(".target sm_80\\n.visible .entry fill() { ret; }")["kernels"][0]["instructions"]
    1

    Raises:
        InputError: The text is of no known kind, or the file does not exist.
    """
    found: dict[str, Any] = json.loads(_native.inspect(content(listing), _arguments.words(arch)))
    return found


def verify(
    a: Listing,
    b: Listing,
    *,
    kernel: str | None = None,
    source: Listing | None = None,
    source_b: Listing | None = None,
    host: Listing | None = None,
    block: int | Sequence[int] | None = None,
    launch: Listing | Mapping[str, Any] | None = None,
    seed: int = 0,
    effort: float = 1.0,
    tolerance: float = 0.0,
) -> dict[str, Any]:
    """Runs the kernels of two listings on the CPU, and returns what `warpwave verify --json` prints.

    Each record of its `kernels` has a `verdict`: `same`, `differs` or `unknown`. `same` is evidence, not proof.

    Args:
        a: SASS or AMDGCN, whose code shapes the inputs. A `str` is the text itself; a `pathlib.Path` is read.
        b: SASS or AMDGCN, of the same vendor or of the other.
        kernel: Verify only the kernels whose name contains this.
        source: The program's source, for its launch shapes and its `__constant__` variables.
        source_b: The own source of `b`, if that launches the kernels in another way.
        host: Host assembly that still has its fatbin, for the constant banks that SASS reads.
        block: The block size to launch with, such as `256` or `(16, 16)`.
        launch: The only launch to try, as JSON or as a dict. A record's `counterexample` is one.
        seed: Chooses the made-up inputs on which kernels are verified.
        effort: How much work to spend on each pair, as a multiple of the usual.
        tolerance: Lets floats differ by this share, beyond what rounding explains.

    Raises:
        InputError: A text has no kernel, or no kernel is in both.
        KernelNotFoundError: No kernel has the name asked for.
        UsageError: `block` is no block size.
    """
    extents = None if block is None else [block] if isinstance(block, int) else list(block)
    launch_file = json.dumps(dict(launch)) if isinstance(launch, Mapping) else launch
    texts = {"source": source, "source_b": source_b, "host": host, "launch": launch_file}
    files = {name: content(text) for name, text in texts.items() if text is not None}
    settings = _arguments.options(**_arguments.settings(seed, effort, tolerance))
    printed = _native.verify(content(a), content(b), kernel, files, extents, settings)
    found: dict[str, Any] = json.loads(printed)
    return found


def content(listing: Listing) -> bytes:
    if isinstance(listing, os.PathLike):
        try:
            return Path(listing).read_bytes()
        except OSError as error:
            raise (InputNotFoundError if isinstance(error, FileNotFoundError) else StorageError)(str(error)) from None
    return listing.encode(errors="replace") if isinstance(listing, str) else listing


def to_tables(
    data: Any,
    *,
    columns: Mapping[str, str] | None = None,
    carry: str | Iterable[str] = (),
    limit: int | None = None,
    instructions: bool = False,
    verify: bool = False,
    align: bool = False,
    seed: int = 0,
    effort: float = 1.0,
    tolerance: float = 0.0,
    threads: int | None = None,
    progress: bool = False,
) -> Tables:
    """Indexes rows that are in memory, without touching disk. A row's `row_id` is its position in `data`.

    What looks at several rows together needs `index`: `overview`, the duplicate tables, the corpus-wide findings and
    the report.

    Args:
        data: A pyarrow `Table`, `RecordBatch` or `RecordBatchReader`, a `datasets.Dataset` or `IterableDataset`,
            a pandas or Polars frame, or a dict of columns.
        columns: The input's names for warpwave's columns, such as `{"cuda_device": "cuda"}`.
        carry: The input's own columns to take into `rows`.
        limit: Index only this many rows, from the start.
        instructions: Also make one record per instruction.
        verify: Also run both sides of each pair on the CPU; `verdicts` says whether they compute the same.
        align: Also link the instructions of each pair that do the same work, in `alignments`.
        seed: Chooses the made-up inputs on which kernels are verified.
        effort: How much work to spend on each pair, as a multiple of the usual.
        tolerance: Lets floats differ by this share, beyond what rounding explains.
        threads: Worker threads; one per core by default.
        progress: Count the rows on standard error.

    Raises:
        InputError: `data` has none of warpwave's columns.
    """
    import pyarrow

    options = _arguments.options(
        columns=dict(columns or {}),
        carry=_arguments.words(carry),
        limit=limit,
        instructions=instructions,
        verify=verify,
        align=align,
        settings=_arguments.settings(seed, effort, tolerance),
    )
    streams = (_frames.stream(batch) for batch in _frames.batches(data))
    with watching("indexing", progress, threads) as watch:
        tables = _native.index_batches(lambda: next(streams, None), options, watch)
    return Tables({name: pyarrow.ipc.open_stream(stream).read_all() for name, stream in tables})
