"""`overview`, the types that pandas gives, rows in memory, and the plots."""

import datasets
import pandas as pd
import pytest
from matplotlib.figure import Figure

import warpwave


def test_pandas_keeps_integers_and_every_digit(demo, root):
    for index in (demo, warpwave.open(root / "data" / "format-2")):
        hashes = index.pairs["amdgcn_code_hash"]
        frame = index.pairs.to_pandas()
        assert hashes.null_count and frame.amdgcn_code_hash.dropna().tolist() == hashes.drop_null().to_pylist()
        assert index.overview.to_pandas().sass_instructions.dtype == "Int64"
    assert pd.read_parquet(demo.path / "pairs").amdgcn_vgprs.dtype == "Int64"


def test_an_older_index_has_an_overview_without_being_changed(root):
    old = warpwave.open(root / "data" / "format-1")
    assert old.overview.num_rows == old.counts["pairs"] and "saxpy" in old.overview["kernel"].to_pylist()
    assert not (old.path / "overview").exists()


def test_rows_in_memory_are_indexed_and_found_again(demo_rows, tmp_path):
    frame = demo_rows.slice(0, 3).to_pandas().assign(stars=[5, 6, 7])
    out = warpwave.index(frame, tmp_path / "out", carry="stars", progress=False)
    assert out.rows["stars"].to_pylist() == [5, 6, 7]
    assert warpwave.index(frame, tmp_path / "out", carry="stars", progress=False).counts == out.counts

    rows = datasets.Dataset.from_pandas(frame)
    splits = datasets.DatasetDict(train=rows.select([2, 1]), test=rows.select([0]))
    out = warpwave.index(splits, tmp_path / "out", overwrite=True, progress=False)
    assert out.rows["split"].to_pylist() == ["train", "train", "test"]
    assert len(list((out.path / ".warpwave" / "inputs").iterdir())) == 2
    moved = out.path.rename(tmp_path / "moved")
    assert warpwave.export(moved, tmp_path / "pairs", progress=False)["splits"]["test"]["examples"] == 1

    with pytest.raises(warpwave.FolderInUseError):
        warpwave.index(frame, tmp_path / "pairs", progress=False)


def test_each_plot_draws_the_tables_figures(demo, demo_rows, tmp_path):
    kept = demo.report.figures["summary"]["surviving_pairs"]
    assert warpwave.plot.funnel(demo).axes[0].containers[0].datavalues[-1] == kept
    assert sum(warpwave.plot.instruction_mix(demo).axes[0].containers[1].datavalues) == pytest.approx(100)
    assert f"{kept} pairs" in warpwave.plot.vendors(demo.path, "registers").axes[0].get_title()
    counts = demo.overview.to_pandas().query("kept").sass_instructions
    steps = dict(warpwave.plot.sizes(demo).axes[0].lines[0].get_xydata())
    assert steps == pytest.approx({size: (counts <= size).mean() for size in counts})
    with pytest.raises(warpwave.UsageError, match="verify"):
        warpwave.plot.verdicts(demo)

    verified = warpwave.index(demo_rows.slice(0, 1), tmp_path / "one", verify=True, progress=False)
    assert list(warpwave.plot.verdicts(verified).axes[0].containers[0].datavalues) == [1, 0, 0]
    without_kernels = warpwave.index({"cuda_source": ["int a;"]}, tmp_path / "none", progress=False)
    for name in ("vendors", "instruction_mix", "sizes", "funnel"):
        for index in (verified, without_kernels):
            figure = getattr(warpwave.plot, name)(index)
            assert isinstance(figure, Figure) and figure._repr_png_().startswith(b"\x89PNG")
