"""The figures that a paper on a corpus has. They need matplotlib: `pip install 'warpwave[plot]'`.

Each function takes an `Index` or its folder, and returns a `matplotlib.figure.Figure` to show, restyle or save. All
but `funnel` and `verdicts` draw the pairs that are `kept` in `overview`.
"""

import functools
import io
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._arguments import StrPath
from ._tables import Index
from .errors import UsageError

if TYPE_CHECKING:
    import pyarrow
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["funnel", "instruction_mix", "sizes", "vendors", "verdicts"]

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_SIDES = {"sass": ("NVIDIA (SASS)", "#009e73"), "amdgcn": ("AMD (AMDGCN)", "#d55e00")}
_VERDICTS = {"same": "#0072b2", "differs": "#cc79a7", "unknown": "#999999"}
_INK, _GREY = "#0072b2", "#999999"
_TITLES = {
    "instructions": "Static instructions",
    "loops": "Static loops",
    "registers": "Registers per thread",
    "shared_bytes": "Static shared memory (bytes)",
    "spill_bytes": "Static spills (bytes)",
    "occupancy": "Theoretical occupancy",
    "flops_per_byte": "Executed FLOPs per byte",
}
_LOSSES = {
    "unpaired": "with a twin",
    "library": "not from a library",
    "error": "in a row without errors",
    "copy": "not in a copied row",
    "kernel_copy": "no copy of a kernel",
    "overlap": "not in another index",
}
# A vector file of more points than this is slow to open.
_MOST_VECTOR_POINTS = 5000
# The ratio of the largest value to the smallest from which an axis is logarithmic.
_WIDE_RANGE = 20
_SMALLEST_CLASS_PERCENT = 1
_MOST_REASONS = 8
_PLAIN_NUMBER = "{x:,g}"


def vendors(index: StrPath, figures: str | Sequence[str] = ("instructions", "registers", "occupancy")) -> "Figure":
    """AMD against NVIDIA, with a panel for each figure and a point for each pair. A larger point holds more pairs.

    Args:
        figures: Any of `instructions`, `loops`, `registers`, `shared_bytes`, `spill_bytes`, `occupancy` and
            `flops_per_byte`.
    """
    names = [figures] if isinstance(figures, str) else list(figures)
    if not names or not set(names) <= _TITLES.keys():
        raise UsageError(f"the figures are {', '.join(_TITLES)}")
    kept = _kept(index)
    figure, panels = _figure(3.3 * len(names), 3.6, len(names))
    for axes, name in zip(panels, names, strict=True):
        both = zip(*(kept[f"{side}_{name}"].to_pylist() for side in _SIDES), strict=True)
        points = Counter(point for point in both if None not in point)
        axes.set_title(f"{_TITLES[name]}\n{points.total():,} pairs", fontsize="medium")
        axes.set(xlabel=_SIDES["sass"][0], ylabel=_SIDES["amdgcn"][0], box_aspect=1)
        if points:
            _against_each_other(axes, points)
    return figure


def _against_each_other(axes: "Axes", points: Counter[tuple[float, ...]]) -> None:
    nvidia, amd = zip(*points, strict=True)
    low, high = min(*nvidia, *amd), max(*nvidia, *amd)
    if low > 0 and high / low >= _WIDE_RANGE:
        axes.set(xscale="log", yscale="log")
        axes.xaxis.set_major_formatter(_PLAIN_NUMBER)
        axes.yaxis.set_major_formatter(_PLAIN_NUMBER)
        limits = (low / 1.4, high * 1.4)
    else:
        limits = (-0.06 * (high or 1), 1.08 * (high or 1))
    axes.plot(limits, limits, color=_GREY, linewidth=0.8, zorder=0)
    is_crowded = len(points) > _MOST_VECTOR_POINTS
    least, most = (4 if is_crowded else 14), max(points.values())
    # The area of the fullest point is at most that of twenty.
    growth = min(1, 19 / max(most - 1, 1))
    areas = [least * (1 + growth * (count - 1)) for count in points.values()]
    axes.scatter(nvidia, amd, s=areas, color=_INK, alpha=0.55, linewidths=0, rasterized=is_crowded)
    axes.set(xlim=limits, ylim=limits)


def instruction_mix(index: StrPath) -> "Figure":
    """Each class's share of a vendor's static operations. Classes under 1% on both sides are taken together."""
    import pyarrow.compute as pc

    opened = _opened(index)
    pairs = opened.scan("pairs")
    classes = [name.removeprefix("sass_mix_") for name in pairs.schema.names if name.startswith("sass_mix_")]
    # Both tables have the same records in the same order.
    mix = pairs.to_table([f"{side}_mix_{name}" for side in _SIDES for name in classes]).filter(opened.overview["kept"])
    shares = {}
    for side in _SIDES:
        counts = {name: pc.sum(mix[f"{side}_mix_{name}"]).as_py() or 0 for name in classes}
        shares[side] = {name: 100 * count / (sum(counts.values()) or 1) for name, count in counts.items()}
    largest = {name: max(share[name] for share in shares.values()) for name in classes}
    shown = sorted((name for name in classes if largest[name] >= _SMALLEST_CLASS_PERCENT), key=lambda it: -largest[it])
    figure, [axes] = _figure(6.5, 1.3 + 0.3 * (len(shown) + 1))
    for offset, (side, (label, colour)) in zip((-0.2, 0.2), _SIDES.items(), strict=True):
        rest = sum(share for name, share in shares[side].items() if name not in shown)
        widths = [*(shares[side][name] for name in shown), rest]
        bars = axes.barh([place + offset for place in range(len(widths))], widths, 0.4, color=colour, label=label)
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize="x-small")
    axes.set_yticks(range(len(shown) + 1), [name.replace("_", " ") for name in [*shown, "all others"]])
    axes.set(xlabel="% of static operations", title=f"Instruction mix of {len(mix):,} pairs")
    axes.margins(x=0.08, y=0.02)
    axes.invert_yaxis()
    axes.legend(frameon=False, loc="center right")
    return figure


def sizes(index: StrPath) -> "Figure":
    """For each vendor, the share of the pairs that have at most so many static instructions."""
    kept = _kept(index)
    figure, [axes] = _figure(6, 3.4)
    axes.set(xscale="log", xlabel="Static instructions", ylabel="Pairs of at most that size")
    axes.set_title(f"Sizes of {len(kept):,} pairs")
    axes.xaxis.set_major_formatter(_PLAIN_NUMBER)
    axes.yaxis.set_major_formatter("{x:.0%}")
    if len(kept):
        for (side, (label, colour)), style in zip(_SIDES.items(), ("-", "--"), strict=True):
            counts = sorted(kept[f"{side}_instructions"].to_pylist())
            median = (counts[len(counts) // 2] + counts[(len(counts) - 1) // 2]) / 2
            pairs = Counter(counts)
            described = f"{label}, median {median:,g}"
            axes.ecdf(list(pairs), list(pairs.values()), color=colour, linestyle=style, label=described)
        axes.legend(frameon=False, loc="lower right")
    return figure


def funnel(index: StrPath) -> "Figure":
    """How many compiled kernels are left after each reason to drop one, and with `verify` how many are `same`."""
    overview = _opened(index).overview
    reasons = overview["dropped_because"].to_pylist()
    lost = Counter(reasons)
    left = {"compiled kernels": len(reasons) - lost["not_compiled"]}
    for reason, label in _LOSSES.items():
        if lost[reason] or reason != "overlap":
            left[label] = min(left.values()) - lost[reason]
    found = overview["verdict"].to_pylist()
    if any(found):
        left["verified the same"] = Counter(zip(reasons, found, strict=True))[None, "same"]
    counts = list(left.values())
    losses = [before - count for before, count in zip([counts[0], *counts], counts, strict=False)]
    figure, [axes] = _figure(6.5, 1.1 + 0.36 * len(left))
    axes.barh(list(left), counts, color=_INK)
    bars = axes.barh(list(left), losses, left=counts, color=_GREY, alpha=0.4)
    labels = [f"{count:,}" + (f"  (−{loss:,})" if loss else "") for count, loss in zip(counts, losses, strict=True)]
    axes.bar_label(bars, labels, padding=3, fontsize="small")
    axes.set(xlabel="Kernels", title="Kernels that are left after each step", xlim=(0, 1.25 * max(counts[0], 1)))
    axes.invert_yaxis()
    return figure


def verdicts(index: StrPath) -> "Figure":
    """The paired kernels by verdict, and the commonest reasons for `differs` and `unknown`.

    Raises:
        UsageError: The index was made without `verify`.
    """
    overview = _opened(index).overview
    judged = Counter(zip(overview["verdict"].to_pylist(), overview["verdict_reason"].to_pylist(), strict=True))
    totals = {verdict: sum(count for (own, _), count in judged.items() if own == verdict) for verdict in _VERDICTS}
    paired = sum(totals.values())
    if not paired:
        raise UsageError("the index has no verdicts; make it with verify=True")
    reasons = [(key, count) for key, count in judged.most_common() if key[1]][:_MOST_REASONS]
    figure, panels = _figure(9 if reasons else 4.5, 3, 2 if reasons else 1)
    bars = panels[0].barh(list(totals), list(totals.values()), color=list(_VERDICTS.values()))
    panels[0].bar_label(bars, [f"{count:,} ({count / paired:.1%})" for count in totals.values()], padding=3)
    panels[0].set(title=f"Verdicts on {paired:,} pairs", xlim=(0, 1.5 * max(totals.values())))
    if reasons:
        colours = [_VERDICTS[verdict] for (verdict, _), _ in reasons]
        bars = panels[1].barh(range(len(reasons)), [count for _, count in reasons], color=colours)
        panels[1].bar_label(bars, fmt="{:,.0f}", padding=3)
        # A reason may quote the corpus, whose dollar signs are no mathematics.
        panels[1].set_yticks(range(len(reasons)), [reason[:40] for (_, reason), _ in reasons], parse_math=False)
        panels[1].set(title="Why not the same", xlim=(0, 1.6 * reasons[0][1]))
        shown = {verdict: bar for ((verdict, _), _), bar in zip(reasons, bars, strict=True)}
        panels[1].legend(list(shown.values()), list(shown), frameon=False, loc="lower right")
    for axes in panels:
        axes.set_xlabel("Pairs")
        axes.locator_params(axis="x", integer=True, nbins=5)
        axes.invert_yaxis()
    return figure


def _opened(index: StrPath) -> Index:
    return index if isinstance(index, Index) else Index(index)


def _kept(index: StrPath) -> "pyarrow.Table":
    overview = _opened(index).overview
    return overview.filter(overview["kept"])


def _figure(width: float, height: float, panels: int = 1) -> tuple["Figure", list["Axes"]]:
    """A figure that pyplot does not hold on to, and that a notebook shows once."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise ImportError("the plots need matplotlib; `pip install 'warpwave[plot]'` adds it") from error

    figure: Any = Figure(figsize=(width, height), layout="constrained")
    figure._repr_png_ = functools.partial(_png, figure)
    all_axes = [figure.add_subplot(1, panels, place + 1) for place in range(panels)]
    for axes in all_axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, all_axes


def _png(figure: "Figure") -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()
