"""Python values into what the native module takes."""

import json
import operator
import os
from collections.abc import Iterable, Mapping
from typing import Literal, SupportsIndex, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = StrPath | Iterable[StrPath]
Task: TypeAlias = Literal[
    "sass-to-amdgcn", "amdgcn-to-sass", "cuda-to-hip", "hip-to-cuda", "cuda-to-hip-file", "hip-to-cuda-file"
]


def path(value: StrPath) -> str:
    """A path as text. No shell stands between a notebook and warpwave to expand `~`."""
    return os.path.expanduser(value)


def paths(values: Paths) -> list[str]:
    return [path(values)] if isinstance(values, str | os.PathLike) else [path(value) for value in values]


def words(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def gates(limits: Mapping[str, float | str] | None) -> list[str]:
    return [f"{name}={limit}" for name, limit in (limits or {}).items()]


def options(**values: object) -> str:
    return to_json(values)


def to_json(value: object) -> str:
    return json.dumps(value, default=_integer)


def settings(seed: int, effort: float, tolerance: float) -> dict[str, object]:
    return {"seed": seed, "effort": float(effort), "tolerance": float(tolerance)}


def _integer(value: SupportsIndex) -> int:
    """A number that comes out of a table is NumPy's or Arrow's, which `json` does not know."""
    return operator.index(value)
