"""One pair as data, and as a notebook draws it."""

from collections import defaultdict
from dataclasses import dataclass
from html import escape
from typing import Any

# Colours that can be read on a light theme and on a dark one.
_CSS = {
    "heading": "font-weight:bold",
    "faint": "opacity:.6",
    "float": "color:#009e73",
    "control": "color:#c77700",
    "memory": "color:#3b82d6",
    "sync": "color:#c2609a",
    "convert": "color:#1a9bab",
}
# An attribute, because notebooks differ in whether they run the scripts of an output.
_LIGHT_UP = (
    "const {name, twins = ''} = event.target.dataset, lit = new Set([name, ...twins.split(' ')]);"
    "for (const one of this.querySelectorAll('[data-name]'))"
    " one.style.background = lit.has(one.dataset.name) ? 'rgba(255,200,0,.35)' : '';"
)


@dataclass(frozen=True)
class Instruction:
    """One instruction of a listing, or both halves of an AMDGCN dual-issue line.

    Attributes:
        index: Its `instruction_index`, which is also its place in the list.
        address: Its address, where the listing gives one.
        label: The label that stands before it.
        text: The instruction.
        kind: Its class in the shared taxonomy, such as `load_global`.
        block: Its basic block's number.
        loop_id: The innermost loop that holds it.
        loop_depth: How many loops hold it.
        is_runtime: Whether it is inlined runtime code.
        target: The index of the instruction that it branches to.
        source_line: The line of the source that it comes from, if the listing has line tables.
    """

    index: int
    address: int | None
    label: str | None
    text: str
    kind: str
    block: int
    loop_id: int | None
    loop_depth: int
    is_runtime: bool
    target: int | None
    source_line: int | None


@dataclass(frozen=True)
class Link:
    """Two instructions that do the same work, as in the `alignments` table."""

    sass_index: int
    amdgcn_index: int
    basis: str


class Pair:
    """One kernel on both sides. `str` gives what `warpwave show` prints.

    A notebook shows the same in colour, and pointing at an instruction there lights up its twins.

    Attributes:
        name: Its demangled, vendor-neutral name.
        row_id: Its row.
        filename: That row's `filename`.
        cuda_source: Its definition in the CUDA source, if it is there.
        hip_source: Its definition in the HIP source.
        sass: NVIDIA's instructions.
        amdgcn: AMD's instructions.
        links: The instructions that do the same work.
        figures: Its record in `pairs`, by column.
        verdict: Its record in `verdicts`, by column; `None` for a kernel that is not paired.
        matches: How many kernels match the name as well as this one, itself included.
    """

    def __init__(self, shown: dict[str, Any]) -> None:
        view = shown["view"]
        self.name: str = shown["figures"]["name"]
        self.row_id: int = shown["row_id"]
        self.filename: str = shown["filename"]
        self.cuda_source = _source(view["sources"]["nvidia"])
        self.hip_source = _source(view["sources"]["amd"])
        self.sass = _instructions(view["listings"]["nvidia"])
        self.amdgcn = _instructions(view["listings"]["amd"])
        self.links = [Link(**link) for link in view["links"]]
        self.figures: dict[str, Any] = shown["figures"]
        self.verdict: dict[str, Any] | None = shown["verdict"]
        self.matches: int = shown["matches"]
        self._spans = [span for line in shown["lines"] for span in (*line, {"role": "plain", "text": "\n"})]

    def __repr__(self) -> str:
        return "".join(span["text"] for span in self._spans)

    def _repr_html_(self) -> str:
        twins: dict[str, list[str]] = defaultdict(list)
        for link in self.links:
            sass, amdgcn = f"cuda{link.sass_index}", f"hip{link.amdgcn_index}"
            twins[sass].append(amdgcn)
            twins[amdgcn].append(sass)
        style = "white-space:pre;overflow:auto;max-height:60em;font-size:12px"
        spans = "".join(_html(span, twins) for span in self._spans)
        return f'<pre style="{style}" onmouseover="{escape(_LIGHT_UP)}">{spans}</pre>'


def _source(source: dict[str, Any] | None) -> str | None:
    return None if source is None else str(source["text"])


def _instructions(listing: dict[str, Any] | None) -> list[Instruction]:
    fields = listing["instructions"] if listing else []
    return [Instruction(kind=one.pop("class"), **one) for one in fields]


def _html(span: dict[str, Any], twins: dict[str, list[str]]) -> str:
    attributes = f' style="{_CSS[span["role"]]}"' if span["role"] in _CSS else ""
    if name := span.get("instruction"):
        attributes += f' data-name="{name}" data-twins="{" ".join(twins.get(name, []))}"'
    return f"<span{attributes}>{escape(span['text'])}</span>" if attributes else escape(span["text"])
