"""The rows that survive, as a data set."""

import json
from collections.abc import Iterable
from typing import Any

from . import _arguments, _native
from ._arguments import Paths, StrPath
from ._progress import watching


def clean(
    index: StrPath,
    output: StrPath,
    *,
    drop_findings: str | Iterable[str] = (),
    drop_unpaired: bool = False,
    drop_verdicts: str | Iterable[str] = (),
    against: Paths = (),
    keep_duplicates: bool = False,
    redact: bool = False,
    inputs: Paths = (),
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Writes an index's surviving rows, with all their columns, for `datasets.load_dataset(output)` to load.

    By default it drops the rows with errors, the duplicates, and any overlap that the index has recorded.

    Args:
        index: An `Index`, or its folder.
        output: A new or empty folder, or an earlier output of `clean`, which is replaced.
        drop_findings: Also drop the rows with a finding of these checks or severities.
        drop_unpaired: Also drop the rows without a paired kernel.
        drop_verdicts: Also drop the rows with a kernel of these verdicts: `differs` or `unknown`.
        against: Also drop the rows that overlap these indexes, such as a benchmark's.
        keep_duplicates: Keep the rows that are copies of others.
        redact: Blank e-mail addresses, and users' names in home paths.
        inputs: Where to look for inputs that have moved since they were indexed.
        threads: Worker threads; one per core by default.
        memory: Input that may be in memory at once, in bytes or like `"4G"`.
        progress: Show a progress bar on standard error.

    Returns:
        The `summary` of `clean.json`: the rows `kept`, those of each of the `splits`, and those `dropped`, by reason.

    Raises:
        InputChangedError: An input has moved or changed since it was indexed.
        UsageError: An argument is wrong.
    """
    options = _arguments.options(
        drop_findings=_arguments.words(drop_findings),
        drop_unpaired=drop_unpaired,
        drop_verdicts=_arguments.words(drop_verdicts),
        against=_arguments.paths(against),
        keep_duplicates=keep_duplicates,
        redact=redact,
        inputs=_arguments.paths(inputs),
    )
    with watching("cleaning", progress, threads, memory) as watch:
        summary: dict[str, Any] = json.loads(
            _native.clean(_arguments.path(index), _arguments.path(output), options, watch)
        )
    return summary
