"""The main job."""

import enum
from collections.abc import Iterable, Mapping
from typing import Any, Final

from . import _arguments, _frames, _native, _ray
from ._arguments import Paths, StrPath
from ._progress import watching
from ._tables import Index


class _Sample(enum.Enum):
    DEMO = "demo"


DEMO: Final = _Sample.DEMO
"""As the input of `index`: the sample that is built in."""


def index(
    inputs: Paths | _Sample | Any,
    output: StrPath,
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
    config: str | None = None,
    splits: str | Iterable[str] = (),
    arch: str | Iterable[str] = (),
    skip_unreadable: bool = False,
    against: Paths = (),
    overwrite: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = True,
    ray: bool = False,
) -> Index:
    """Indexes a corpus into the folder `output`, and opens that.

    Other Python threads run meanwhile. After an interrupt or a failure, the same call does what is left.

    Args:
        inputs: One or more corpus files, folders, globs or `hf://datasets/OWNER/NAME` addresses,
            or `warpwave.DEMO`. Or rows in memory: a `datasets.Dataset` or `DatasetDict`, a pandas or Polars frame, a
            pyarrow table or a dict of columns. Those are saved within `output`, where exports and scores read them.
        output: A new or empty folder, or one that holds the same job.
        columns: The input's names for warpwave's columns, such as `{"cuda_device": "cuda"}`.
        carry: The input's own columns to take into `rows`, `overview`, exports and scores, such as `["license"]`.
        limit: Index only this many rows, from the start.
        instructions: Also write one record per instruction.
        verify: Also run both sides of each pair on the CPU; `verdicts` says whether they compute the same.
        align: Also link the instructions of each pair that do the same work, in `alignments`.
        seed: Chooses the made-up inputs on which kernels are verified.
        effort: How much work to spend on each pair, as a multiple of the usual.
        tolerance: Lets floats differ by this share, beyond what rounding explains.
        config: The config of a Hub data set.
        splits: Take only the files of these splits.
        arch: Of a binary or Triton's cache, take the code for these targets. By default it is the newest.
        skip_unreadable: Leave out a file that cannot be read, and record that in the manifest.
        against: Other indexes, such as a benchmark's, whose overlap with this one is listed.
        overwrite: Discard whatever job `output` holds.
        threads: Worker threads; one per core by default. With `ray`, those of each task, one by default.
        memory: Input that may be in memory at once, in bytes or like `"4G"`. With `ray`, for each task.
        progress: Show a progress bar and notes on standard error.
        ray: Spread the job over the Ray cluster that is running. Every node must see the inputs and `output`
            under the same paths.

    Raises:
        InputError: An input is missing or cannot be read.
        FolderInUseError: `output` holds something else.
        UsageError: An argument is wrong.
    """
    folder = _arguments.path(output)
    if _frames.is_data(inputs):
        sources: list[str] | None = _frames.save(inputs, _native.saved_inputs(folder))
    else:
        sources = None if isinstance(inputs, _Sample) else _arguments.paths(inputs)
    options = _arguments.options(
        columns=dict(columns or {}),
        carry=_arguments.words(carry),
        limit=limit,
        instructions=instructions,
        verify=verify,
        align=align,
        settings=_arguments.settings(seed, effort, tolerance),
        config=config,
        splits=_arguments.words(splits),
        archs=_arguments.words(arch),
        skip_unreadable=skip_unreadable,
        against=_arguments.paths(against),
    )
    with watching("indexing", progress, threads, memory) as watch:
        run = _ray.index if ray else _native.index
        run(sources, folder, options, overwrite, watch)
    finished = Index(folder)
    if _frames.is_data(inputs):
        _frames.remove_unused(_native.saved_inputs(folder), finished.manifest)
    return finished
