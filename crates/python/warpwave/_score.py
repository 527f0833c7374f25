"""A model's translations, judged against an index's own."""

import json
from collections.abc import Iterable
from typing import Any

from . import _arguments, _native
from ._arguments import Paths, StrPath, Task
from ._progress import watching


def score(
    index: StrPath,
    predictions: StrPath,
    output: StrPath,
    *,
    examples: StrPath | None = None,
    by: str | Iterable[str] = (),
    task: Task | None = None,
    compile: bool = False,
    inputs: Paths = (),
    seed: int = 0,
    effort: float = 1.0,
    tolerance: float = 0.0,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Judges a file of predictions, and writes `scores/*.parquet` and `score.html` into `output`.

    `Index.score` judges one string.

    Args:
        index: An `Index`, or its folder.
        predictions: Parquet or JSON Lines with `prediction` and its `example_id`, or else a `row_id` or a unique
            `filename` and for one kernel its `pair_id`. Or the output of a vLLM or OpenAI batch, or of LLaMA-Factory.
        output: A new or empty folder, or an earlier output of `score`, which is replaced.
        examples: The split of an export that was answered, such as `"pairs/test"`. It gives the task, and an example
            without a prediction counts as `missing`.
        by: The carried columns, or columns of the predictions, to break the score down by. By default, every carried
            one and `model`.
        task: What the model was to translate. By default it is each record's `task`, or else `sass-to-amdgcn`.
        compile: Compile predicted source with hipcc or nvcc, and run its kernels against the reference's.
        inputs: Where to look for inputs that have moved since they were indexed.
        seed: Chooses the made-up inputs on which kernels are verified.
        effort: How much work to spend on each pair, as a multiple of the usual.
        tolerance: Lets floats differ by this share, beyond what rounding explains.
        threads: Worker threads; one per core by default.
        memory: Input that may be in memory at once, in bytes or like `"4G"`.
        progress: Show a progress bar on standard error.

    Returns:
        The `summary` of `score.json`: the `verdicts` and `pass_at` with their intervals, the text measures,
        the `breakdowns`, and the kernels `without_prediction`.

    Raises:
        InputError: The file cannot be read, or names a row or kernel that the index lacks.
        InputChangedError: An input has moved or changed since it was indexed.
    """
    options = _arguments.options(
        examples=None if examples is None else _arguments.path(examples),
        by=_arguments.words(by),
        task=task,
        compile=compile,
        settings=_arguments.settings(seed, effort, tolerance),
        inputs=_arguments.paths(inputs),
    )
    folder, file, out = map(_arguments.path, (index, predictions, output))
    with watching("scoring", progress, threads, memory) as watch:
        summary: dict[str, Any] = json.loads(_native.score(folder, file, out, options, watch))
    return summary
