"""How a job is sized and watched."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class Display:
    """A text bar on standard error, which a terminal and Jupyter both redraw in place."""

    def __init__(self, title: str) -> None:
        from tqdm import tqdm

        layout = "{desc} {percentage:3.0f}%|{bar:24}| {elapsed}<{remaining}{postfix}"
        self._bar = tqdm(desc=title, total=1, bar_format=layout, miniters=0)

    def notice(self, text: str) -> None:
        self._bar.write("note: " + "".join(c if c.isprintable() else " " for c in text), file=sys.stderr)

    def advance(self, rows: int, done: int, total: int) -> None:
        self._bar.total = max(total, 1)
        self._bar.set_postfix_str(f"{rows:,} rows", refresh=False)
        self._bar.update(done - self._bar.n)

    def finishing(self) -> None:
        self._bar.n = self._bar.total or 1
        self._bar.refresh()

    def close(self) -> None:
        self._bar.close()


@dataclass(frozen=True)
class Watch:
    """What the native module reads to run one job."""

    threads: int | None
    memory: str | None
    display: Display | None


@contextmanager
def watching(title: str, progress: bool, threads: int | None, memory: int | str | None = None) -> Iterator[Watch]:
    display = Display(title) if progress else None
    try:
        yield Watch(threads, None if memory is None else str(memory), display)
        if display:
            display.finishing()
    finally:
        if display:
            display.close()
