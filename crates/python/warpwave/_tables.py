"""Tables, in memory or in a folder.

pyarrow is imported only when a table is asked for, so that the `warpwave` command starts at once.
"""

import json
import warnings
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _arguments, _native
from ._arguments import Paths, StrPath, Task
from ._pair import Pair
from ._views import Report
from .errors import BadIndexError, UsageError

if TYPE_CHECKING:
    import pyarrow
    import pyarrow.dataset


class Tables:
    """warpwave's tables. Each is an attribute that is a `pyarrow.Table`: `index.overview.to_pandas()`.

    Attributes:
        counts: The records in each table, by its name.
    """

    def __init__(self, tables: Mapping[str, "pyarrow.Table"]) -> None:
        self._loaded = dict(tables)
        self.counts: dict[str, int] = {name: table.num_rows for name, table in tables.items()}

    def table(self, name: str) -> "pyarrow.Table":
        """A whole table, in memory."""
        return self._loaded[self._known(name)]

    def scan(self, name: str) -> "pyarrow.dataset.Dataset":
        """A table to read lazily, by column or by filter. Polars and DuckDB take it as it is."""
        import pyarrow.dataset

        return pyarrow.dataset.dataset(self.table(name))

    def describe(self, name: str) -> dict[str, str]:
        """What each column of a table means."""
        return {field.name: field.metadata[b"description"].decode() for field in self.scan(name).schema}

    def _has(self, name: str) -> bool:
        return name in self.counts

    def _known(self, name: str) -> str:
        if not self._has(name):
            raise UsageError(self._unknown(name))
        return name

    def _unknown(self, name: str) -> str:
        option = {"instructions": "instructions", "verdicts": "verify", "alignments": "align"}.get(
            name.removeprefix("block_")
        )
        cure = f"; pass {option}=True to get it" if option else ""
        return f"there is no table {name!r}, only {', '.join(self.counts)}{cure}"

    def __getattr__(self, name: str) -> "pyarrow.Table":
        # pickle asks for attributes before there are any.
        if name.startswith("_") or name == "counts":
            raise AttributeError(name)
        if not self._has(name):
            raise AttributeError(self._unknown(name))
        return self.table(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.counts]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {', '.join(f'{count:,} {name}' for name, count in self.counts.items())}>"

    def _repr_html_(self) -> str:
        lines = []
        for name, count in self.counts.items():
            purpose = self.scan(name).schema.metadata[b"description"].decode().replace("`", "")
            lines.append(
                f"<tr><td><code>{escape(name)}</code></td><td>{count:,}</td>"
                f'<td style="text-align:left">{escape(purpose)}</td></tr>'
            )
        return f"<table><tr><th>Table</th><th>Records</th><th></th></tr>{''.join(lines)}</table>"


class Index(Tables):
    """A finished folder of tables. A table is read when it is first asked for, and then kept.

    In an index of an older format, the columns that came later are null, and the tables that came later are empty.
    Its `overview` is worked out when it is asked for.

    Attributes:
        path: The folder.
        manifest: The content of its `manifest.json`.
    """

    def __init__(self, path: StrPath) -> None:
        super().__init__({})
        self.path = Path(_arguments.path(path)).absolute()
        manifest, parts = _native.open(self.path)
        self.manifest: dict[str, Any] = json.loads(manifest)
        self.counts = {
            name: self.manifest["counts"][name] for name in [*_native.table_names(), *parts] if name in parts
        }
        self._parts = parts
        self._later_tables = dict(_native.later_tables(self.path))
        self._scorer: _native.Scorer | None = None

    def _has(self, name: str) -> bool:
        return name in self.counts or name in self._later_tables

    def table(self, name: str) -> "pyarrow.Table":
        """A whole table, in memory."""
        if name not in self._loaded:
            _native.check(self.path, self._known(name))
            self._loaded[name] = self.scan(name).to_table()
        return self._loaded[name]

    def scan(self, name: str) -> "pyarrow.dataset.Dataset":
        """A table to read lazily, by column or by filter. Polars and DuckDB take it as it is."""
        import pyarrow.dataset

        later = self._later_tables.get(self._known(name))
        today = None if later is None else pyarrow.ipc.open_stream(later).read_all()
        if name not in self._parts:
            made = _native.overview(self.path) if name == "overview" else []
            return pyarrow.dataset.dataset([today, *(pyarrow.ipc.open_stream(part).read_all() for _, part in made)])
        parts = [str(part) for part in self._parts[name]]
        try:
            dataset = pyarrow.dataset.dataset(parts, format="parquet")
            records = dataset.count_rows()
        except (pyarrow.ArrowInvalid, OSError) as error:
            raise BadIndexError(f"cannot read {self.path / name}: {error}") from error
        if records != self.counts[name] or not parts:
            raise BadIndexError(f"parts of {self.path / name} are missing or were added; index its inputs again")
        if today is None:
            return dataset
        absent = [field.with_nullable(True) for field in today.schema if field.name not in dataset.schema.names]
        return dataset.replace_schema(pyarrow.schema([*dataset.schema, *absent], today.schema.metadata))

    def pair(
        self,
        kernel: str,
        row: int | str | None = None,
        *,
        loop: int | str | None = None,
        fold: bool = False,
        inputs: Paths = (),
        width: int = 150,
    ) -> Pair:
        """One kernel's source, SASS and AMDGCN, run and aligned on the spot. A notebook shows them in step.

        Args:
            kernel: Its name, its symbol, or a part of either. Of several that match equally well, the first is taken,
                and a `UserWarning` names the others.
            row: Look only in the rows with this `row_id` or `filename`.
            loop: Show only this SASS loop and its twin; `"amdgcn:0"` names an AMDGCN loop.
            fold: Do not show waits, and give each stretch of runtime code one line.
            inputs: Where to look for an input that has moved since it was indexed.
            width: The characters that a line may have.

        Raises:
            KernelNotFoundError: The index has no such kernel.
            InputChangedError: The input that holds its text has moved or changed.
            UsageError: The kernel has no such loop.
        """
        row, loop = (None if name is None else str(name) for name in (row, loop))
        shown = json.loads(_native.show(self.path, kernel, row, loop, fold, _arguments.paths(inputs), width))
        if shown["matches"] > 1:
            others = ", ".join(f"{other['name']!r} in row {other['row_id']}" for other in shown["others"])
            advice = f"give the full name or `row` for another, such as {others}"
            warnings.warn(f"{shown['matches']} kernels match {kernel!r}, and this is the first; {advice}", stacklevel=2)
        return Pair(shown)

    def score(
        self,
        prediction: str,
        row: int | str,
        pair_id: int | None = None,
        *,
        task: Task = "sass-to-amdgcn",
        inputs: Paths = (),
        seed: int = 0,
        effort: float = 1.0,
        tolerance: float = 0.0,
    ) -> list[dict[str, Any]]:
        """Judges one prediction, and returns a record of `scores` for each kernel. Threads can call it at once.

        Args:
            prediction: What the model wrote, with any fences and prose.
            row: The `row_id`, or a `filename` that is unique.
            pair_id: The kernel that it is for; by default, all of the row's.
            task: What the model was to translate.
            inputs: Where to look for an input that has moved since it was indexed.
            seed: Chooses the made-up inputs on which kernels are verified.
            effort: How much work to spend on each pair, as a multiple of the usual.
            tolerance: Lets floats differ by this share, beyond what rounding explains.

        Raises:
            UsageError: The index has no such row or kernel.
        """
        request = {"filename" if isinstance(row, str) else "row_id": row, "pair_id": pair_id, "task": task}
        settings = _arguments.settings(seed, effort, tolerance)
        return self._score([{**request, "text": prediction, "settings": settings}], inputs)[0]

    def _score(
        self, requests: list[dict[str, Any]], inputs: Paths, threads: int | None = None
    ) -> list[list[dict[str, Any]]]:
        if self._scorer is None:
            self._scorer = _native.Scorer(self.path)
        # A sampled token can be half of a character.
        sound = [{**request, "text": request["text"].encode(errors="replace").decode()} for request in requests]
        scores: list[list[dict[str, Any]]] = json.loads(
            self._scorer.score(_arguments.to_json(sound), _arguments.paths(inputs), threads)
        )
        return scores

    def __getstate__(self) -> dict[str, Any]:
        """A trainer may pickle its reward function, and the scorer is made again when it is needed."""
        return {**self.__dict__, "_scorer": None}

    @property
    def report(self) -> Report:
        """The quality report, which a notebook shows in place."""
        return Report(self.path)

    def __fspath__(self) -> str:
        return str(self.path)


def open(path: StrPath) -> Index:
    """Opens a folder that `index` wrote.

    Raises:
        UnfinishedIndexError: Its job was stopped.
        BadIndexError: It is no index.
    """
    return Index(path)
