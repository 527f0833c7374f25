"""Kernel-level training pairs."""

import json
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from . import _arguments, _native
from ._arguments import Paths, StrPath, Task
from ._progress import watching


def export(
    index: StrPath,
    output: StrPath,
    *,
    task: Task = "sass-to-amdgcn",
    format: Literal["parquet", "chat", "trl", "verl", "batch"] = "parquet",
    model: str | None = None,
    clean: Literal["raw", "no-encodings", "body"] = "no-encodings",
    keep_descriptor: bool = False,
    keep_helpers: bool = False,
    standalone: bool = False,
    pieces: bool = False,
    tokenizer: StrPath | None = None,
    split: Sequence[float] | None = None,
    split_by: str | None = None,
    seed: int = 0,
    keep_duplicates: bool = False,
    against: Paths = (),
    origin: Literal["user", "library"] | None = None,
    drop_findings: str | Iterable[str] = (),
    drop_outside_symbols: bool = False,
    drop_unseen_symbols: bool = False,
    drop_equal_sides: bool = False,
    drop_unjudgeable: bool = False,
    verified: bool = False,
    arch: str | Iterable[str] = (),
    min_instructions: int | None = None,
    max_instructions: int | None = None,
    max_lines: int | None = None,
    max_tokens: int | None = None,
    inputs: Paths = (),
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Writes an index's kernels as a data set that `datasets.load_dataset(output)` loads.

    Args:
        index: An `Index`, or its folder.
        output: A new or empty folder, or an earlier export, which is replaced.
        task: What to translate.
        format: Parquet with `input` and `output`, JSON Lines with `messages`, the layout of TRL or verl, or a batch of
            requests for vLLM or OpenAI.
        model: The model that the requests of a batch name.
        clean: How much of the text to keep: all, all but the encodings, or only the instructions and their labels.
        keep_descriptor: Add the AMD kernel descriptor.
        keep_helpers: Add the device functions that each kernel calls.
        standalone: Give AMDGCN its target, descriptor, metadata, callees and data, so that it assembles and links.
        pieces: Cut a kernel that is over `max_tokens` or `max_lines` into aligned pieces, instead of leaving it out.
        tokenizer: Count tokens with a `tokenizer.json`, a folder that has one, or a Hub model's.
        split: Make new splits, with these shares of train, validation and test. By default the input's own
            splits are kept, and an input without any gets 90, 5, 5.
        split_by: Make new splits, and keep the rows that share a value of this carried column in one split.
        seed: Decides which rows go where.
        keep_duplicates: Keep duplicate rows and kernels; copies still share a split.
        against: Leave out whatever overlaps these indexes, such as a benchmark's.
        origin: Take only kernels of this origin.
        drop_findings: Leave out what has a finding of these checks or severities.
        drop_outside_symbols: Leave out examples that use a function or variable that they do not define.
        drop_unseen_symbols: Leave out examples whose output uses a function or variable that their input does not name.
        drop_equal_sides: Leave out examples whose output is the same text as their input.
        drop_unjudgeable: Leave out examples whose output cannot be run, so that no translation could be judged.
        verified: Take only pairs whose verdict is `same`; the index must be made with `verify=True`.
        arch: Take only these architectures.
        min_instructions: The fewest instructions on either side.
        max_instructions: The most instructions on either side.
        max_lines: The most lines on either side of an example.
        max_tokens: The most tokens of input and output together.
        inputs: Where to look for inputs that have moved since they were indexed.
        threads: Worker threads; one per core by default.
        memory: Input that may be in memory at once, in bytes or like `"4G"`.
        progress: Show a progress bar on standard error.

    Returns:
        The `summary` of `export.json`: what each of the `splits` holds, and the kernels `dropped`, by reason.
        Each of its `warnings`, such as that a split is empty, is also issued as a `UserWarning`.

    Raises:
        InputChangedError: An input has moved or changed since it was indexed.
        UsageError: An argument is wrong.
    """
    options = _arguments.options(
        task=task,
        format=format,
        clean=clean,
        keep_descriptor=keep_descriptor,
        keep_helpers=keep_helpers,
        tokenizer=None if tokenizer is None else _arguments.path(tokenizer),
        split=None if split is None else list(split),
        split_by=split_by,
        model=model,
        drop_unjudgeable=drop_unjudgeable,
        seed=seed,
        keep_duplicates=keep_duplicates,
        against=_arguments.paths(against),
        origin=origin,
        drop_findings=_arguments.words(drop_findings),
        arch=_arguments.words(arch),
        min_instructions=min_instructions,
        max_instructions=max_instructions,
        max_lines=max_lines,
        max_tokens=max_tokens,
        inputs=_arguments.paths(inputs),
        standalone=standalone,
        pieces=pieces,
        verified=verified,
        drop_outside_symbols=drop_outside_symbols,
        drop_unseen_symbols=drop_unseen_symbols,
        drop_equal_sides=drop_equal_sides,
    )
    with watching("exporting", progress, threads, memory) as watch:
        summary: dict[str, Any] = json.loads(
            _native.export(_arguments.path(index), _arguments.path(output), options, watch)
        )
    for warning in summary["warnings"]:
        warnings.warn(warning, stacklevel=2)
    return summary
