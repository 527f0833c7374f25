from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeAlias, final

from ._progress import Watch

_Path: TypeAlias = str | PathLike[str]

__all__ = [
    "VERSION",
    "Scorer",
    "clean",
    "compare",
    "export",
    "finish",
    "hub_environment",
    "index",
    "index_batches",
    "inspect",
    "later_columns",
    "link",
    "open",
    "partition",
    "plan",
    "run",
    "run_command",
    "run_pieces",
    "score",
    "show",
    "similar",
    "verify",
]

VERSION: str

def run_command(arguments: Sequence[str]) -> int: ...
def index(inputs: Sequence[_Path] | None, output: _Path, options: str, overwrite: bool, watch: Watch) -> None: ...
def plan(
    inputs: Sequence[_Path] | None, output: _Path, options: str, overwrite: bool, watch: Watch
) -> tuple[str, int]: ...
def hub_environment() -> dict[str, str | None]: ...
def run_pieces(plan: str, pieces: Sequence[int], watch: Watch) -> int: ...
def partition(plan: str, watch: Watch) -> int: ...
def link(plan: str, partitions: Sequence[int], watch: Watch) -> None: ...
def finish(output: _Path, watch: Watch) -> None: ...
def index_batches(streams: Callable[[], bytes | None], options: str, watch: Watch) -> list[tuple[str, bytes]]: ...
def export(folder: _Path, output: _Path, options: str, watch: Watch) -> str: ...
def clean(folder: _Path, output: _Path, options: str, watch: Watch) -> str: ...
def score(folder: _Path, predictions: _Path, output: _Path, options: str, watch: Watch) -> str: ...

@final
class Scorer:
    def __new__(cls, folder: _Path) -> Scorer: ...
    def score(self, prediction: str, key: str, task: str, inputs: Sequence[_Path]) -> str: ...

def compare(
    a: _Path, b: _Path, output: _Path | None, gates: Sequence[str]
) -> tuple[str, list[tuple[str, bytes]], list[str]]: ...
def similar(
    folder: _Path, kernel: str | None, row: str | None, listing: bytes | None, isa: str | None, top: int
) -> tuple[str, int]: ...
def open(folder: _Path) -> tuple[str, dict[str, list[Path]]]: ...
def later_columns(folder: _Path) -> list[tuple[str, bytes]]: ...
def inspect(content: bytes) -> str: ...
def show(
    folder: _Path, kernel: str, row: str | None, only_loop: str | None, fold: bool, inputs: Sequence[_Path], width: int
) -> str: ...
def run(
    listing: bytes, launch: bytes, arrays: Sequence[bytes], host: bytes | None, max_steps: int | None
) -> tuple[str, list[bytes | None]]: ...
def verify(
    a: bytes, b: bytes, kernel: str | None, source: bytes | None, host: bytes | None, block: list[int] | None
) -> str: ...
