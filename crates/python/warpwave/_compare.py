"""Two builds side by side, the review of a port, and the kernels that are most like one."""

import json
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from . import _arguments, _native
from ._arguments import StrPath
from ._memory import Listing, content
from .errors import UsageError

if TYPE_CHECKING:
    import pyarrow


@dataclass(frozen=True)
class Comparison:
    """What changed from one build to another.

    Attributes:
        summary: The programs and kernels by status, the `toolchains` that differ, and the means of the `figures`.
        changes: One record per kernel and instruction set, with each figure as `a_` and `b_`.
        failures: A sentence for each way in which the later build fails the gates.
    """

    summary: dict[str, Any]
    changes: "pyarrow.Table"
    failures: list[str]


def compare(
    a: StrPath, b: StrPath, output: StrPath | None = None, *, max: Mapping[str, float | str] | None = None
) -> Comparison:
    """Sets two indexes of the same programs side by side, kernel by kernel.

    Args:
        a: The earlier build's `Index`, or its folder.
        b: The later build's.
        output: Also write the joined table into this folder.
        max: How much worse a kernel may get, such as `{"instructions": "10%", "spills": 0, "vanished": 0}`.
    """
    import pyarrow

    folder = None if output is None else _arguments.path(output)
    summary, tables, failures = _native.compare(_arguments.path(a), _arguments.path(b), folder, _arguments.gates(max))
    return Comparison(json.loads(summary), pyarrow.ipc.open_stream(dict(tables)["changes"]).read_all(), failures)


@dataclass(frozen=True)
class Review:
    """Which kernels are wrong or worse on the other vendor's GPU.

    Attributes:
        kernels: Every compared kernel, the worst first, with its `name`, its `reasons` in words and their `kinds`.
        summary: How many kernels were `compared`, `flagged` and `not_compared`, and their number `by_reason`.
        markdown: A comment for a pull request.
        failures: A sentence for each gate that the port fails.
    """

    kernels: list[dict[str, Any]]
    summary: dict[str, Any]
    markdown: str
    failures: list[str]

    def _repr_markdown_(self) -> str:
        return self.markdown


def review(index: StrPath, *, max: Mapping[str, int] | None = None, top: int = 10) -> Review:
    """Sets the two vendors of one index side by side, as `warpwave compare DIR` does.

    Args:
        index: An `Index`, or its folder. It has verdicts only if it was made with `verify=True`.
        max: How many kernels may have a reason, such as `{"different_results": 0, "spills": 2}`.
        top: How many kernels the Markdown lists.
    """
    if top < 0:
        raise UsageError("give a `top` of 0 or more")
    printed, markdown, failures = _native.review(_arguments.path(index), _arguments.gates(max), top)
    summary = json.loads(printed)
    return Review(summary.pop("kernels"), summary, markdown, failures)


def similar(
    index: StrPath,
    kernel: str | None = None,
    *,
    row: int | str | None = None,
    listing: Listing | None = None,
    isa: Literal["sass", "amdgcn"] | None = None,
    top: int = 10,
) -> list[dict[str, Any]]:
    """The kernels whose machine code is most like one's, the nearest first, as `warpwave similar --json` lists them.

    Args:
        index: An `Index`, or its folder.
        kernel: A kernel of the index, or of `listing`: its name, its symbol, or a part of either.
        row: Look for `kernel` only in the rows with this `row_id` or `filename`.
        listing: SASS or AMDGCN to look for. A `str` is the text itself; a `pathlib.Path` is read.
        isa: Look only at this side.
        top: How many kernels to list.

    Raises:
        KernelNotFoundError: The index has no such kernel.
        UsageError: There is nothing to look for, or the listing has several kernels and `kernel` names none.
    """
    if (kernel is None and listing is None) or top < 0:
        raise UsageError("give a kernel of the index or a listing, and a `top` of 0 or more")
    text = None if listing is None else content(listing)
    row_name = None if row is None else str(row)
    printed, matches = _native.similar(_arguments.path(index), kernel, row_name, text, isa, top)
    if matches > 1:
        warnings.warn(f"{matches} kernels match {kernel!r}, and the first is taken; give `row`", stacklevel=2)
    found: list[dict[str, Any]] = json.loads(printed)
    return found
