"""A reward function for trainers, which judges each completion by running it."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import _arguments
from ._arguments import Paths, StrPath, Task
from ._tables import Index
from .errors import UsageError

# The columns of an export that say what an example is.
_KEYS = ("example_id", "row_id", "pair_id", "task")
_LARGEST_STEP = 2**32


class _Settings(NamedTuple):
    seed: int
    effort: float
    tolerance: float


class Reward:
    """What `warpwave.reward` returns. TRL calls it as it is, and verl calls its `compute_score`. It can be pickled."""

    def __init__(
        self, index: Index, task: Task | None, settings: _Settings, threads: int | None, inputs: Paths
    ) -> None:
        # TRL logs a reward under this.
        self.__name__ = "warpwave"
        self._index = index
        self._task = task
        self._settings = settings
        self._threads = threads
        self._inputs = inputs
        self._calls = 0

    def __call__(
        self, prompts: object = None, completions: Sequence[object] | None = None, **columns: Any
    ) -> list[float]:
        """A reward for each completion, which is a string, a list of messages or `None`.

        `columns` are the data set's other columns, as parallel lists. They must have `example_id`, or `row_id` and for
        one kernel `pair_id`.
        """
        if completions is None:
            raise UsageError("give the replies as `completions`; for verl, call `compute_score`")
        keys = {name: list(columns[name]) for name in _KEYS if columns.get(name) is not None}
        if any(len(column) != len(completions) for column in keys.values()):
            raise UsageError(f"each of {', '.join(keys)} must have a value for each completion")
        examples = [{name: column[place] for name, column in keys.items()} for place in range(len(completions))]
        step = getattr(columns.get("trainer_state"), "global_step", None)
        return [_mean(scores, "reward") for scores in self._score(completions, examples, step)]

    def compute_score(
        self,
        data_source: object = None,
        solution_str: str | None = None,
        ground_truth: object = None,
        extra_info: Mapping[str, Any] | None = None,
        **_: Any,
    ) -> dict[str, float]:
        """verl's form, for one completion: its `score`, and as `acc` whether it is right.

        `extra_info` names the example.
        """
        info = extra_info or {}
        [scores] = self._score([solution_str], [{name: info[name] for name in _KEYS if name in info}], None)
        right = sum(score["verdict"] == "same" for score in scores) / len(scores)
        return {"score": _mean(scores, "reward"), "acc": right, "cut_off": _mean(scores, "cut_off")}

    def _score(
        self, completions: Sequence[object], examples: list[dict[str, Any]], step: int | None
    ) -> list[list[dict[str, Any]]]:
        if not all(example.keys() & {"example_id", "row_id"} for example in examples):
            raise UsageError("a completion needs its example's `example_id` or `row_id`; keep that column in the data")
        self._calls += 1
        # `score` has the seed 0 by default, so no step trains on its inputs.
        seed = self._settings.seed * _LARGEST_STEP + (self._calls if step is None else step + 1)
        settings = _arguments.settings(*self._settings._replace(seed=seed % 2**64))
        stated = {"task": self._task} if self._task else {}
        requests = [
            {**example, **stated, "text": _text(completion), "settings": settings}
            for completion, example in zip(completions, examples, strict=True)
        ]
        return self._index._score(requests, self._inputs, self._threads)


def reward(
    index: StrPath,
    *,
    task: Task | None = None,
    seed: int = 0,
    effort: float = 1.0,
    tolerance: float = 0.0,
    threads: int | None = None,
    inputs: Paths = (),
) -> Reward:
    """A reward function for TRL's `GRPOTrainer`: `reward_funcs=warpwave.reward("out")`.

    A completion that computes what the reference does earns 1, and one without the kernel 0. In between, one that is
    invalid or cut off earns 0.1, one that cannot be judged 0.2, and one that runs but differs 0.3, each with up to 0.1
    more for its chrF. A completion for a whole row earns the mean over its kernels.

    Each training step, or without a trainer each call, runs the kernels on new inputs, so a model cannot fit them.

    Args:
        index: The `Index` that the examples were exported from, or its folder.
        task: What the model translates. By default it is each example's own, or else `sass-to-amdgcn`.
        seed: Decides the inputs of all steps.
        effort: How much work to spend on each pair, as a multiple of the usual.
        tolerance: Lets floats differ by this share, beyond what rounding explains.
        threads: Threads that judge one call's completions; one per core by default.
        inputs: Where to look for inputs that have moved since they were indexed.
    """
    opened = index if isinstance(index, Index) else Index(index)
    return Reward(opened, task, _Settings(seed, effort, tolerance), threads, inputs)


def _text(completion: object) -> str:
    """A string, the assistant's last message, or the text parts of a message's content."""
    if completion is None or isinstance(completion, str):
        return completion or ""
    if isinstance(completion, Mapping):
        return _text(completion.get("content", completion.get("text")))
    if not isinstance(completion, Sequence):
        raise UsageError(f"a completion is a string, a list of messages or None, and not {type(completion).__name__}")
    roles = [item.get("role") if isinstance(item, Mapping) else None for item in completion]
    if not any(roles):
        return "".join(map(_text, completion))
    answers = list(itertools.compress(completion, (role == "assistant" for role in roles)))
    return _text(answers[-1]) if answers else ""


def _mean(scores: list[dict[str, Any]], column: str) -> float:
    return sum(float(score[column]) for score in scores) / len(scores)
