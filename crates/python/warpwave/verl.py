"""The reward as the plain function that verl loads from a file. Its `reward_kwargs` give the `index`."""

import functools
from typing import Any

# verl runs this file outside its package, where a relative import would fail.
import warpwave


@functools.cache
def _reward(index: str) -> warpwave.Reward:
    return warpwave.reward(index)


def compute_score(
    data_source: object, solution_str: str | None, ground_truth: object, extra_info: Any = None, *, index: str, **_: Any
) -> dict[str, float]:
    """`warpwave.reward(index).compute_score`, with the index opened once in each process."""
    return _reward(index).compute_score(data_source, solution_str, ground_truth, extra_info)
