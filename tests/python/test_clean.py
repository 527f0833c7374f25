import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import warpwave


def test_datasets_loads_the_kept_rows_with_their_features_and_splits(tmp_path):
    features = datasets.Features(
        {"cuda_source": datasets.Value("string"), "kind": datasets.ClassLabel(names=["a", "b"])}
    )
    splits = {"train": ["int a;", "float b(int);"], "held_out": ["void c() {}"]}
    datasets.DatasetDict(
        {
            split: datasets.Dataset.from_dict({"cuda_source": sources, "kind": [1] * len(sources)}, features)
            for split, sources in splits.items()
        }
    ).save_to_disk(tmp_path / "saved")
    index = warpwave.index(tmp_path / "saved", tmp_path / "out", progress=False)
    summary = warpwave.clean(index, tmp_path / "cleaned", keep_duplicates=True, progress=False)
    assert summary["splits"] == {"held_out": 1, "train": 2}
    loaded = datasets.load_dataset(str(tmp_path / "cleaned"), cache_dir=str(tmp_path / "cache"))
    assert {split: list(rows["cuda_source"]) for split, rows in loaded.items()} == splits
    assert loaded["train"].features == features


def test_a_string_column_with_bytes_that_are_not_utf8_is_refused_unless_their_rows_are_dropped(tmp_path):
    sources = pa.array([b"int a; // caf\xe9", b"void f(float x) {}"]).view(pa.string())
    pq.write_table(pa.table({"cuda_source": sources, "tags": [["x"], ["y"]]}), tmp_path / "in.parquet")
    index = warpwave.index(tmp_path / "in.parquet", tmp_path / "out", progress=False)
    with pytest.raises(warpwave.InputError, match="cuda_source"):
        warpwave.clean(index, tmp_path / "cleaned", progress=False)
    warpwave.clean(index, tmp_path / "cleaned", drop_findings="invalid_utf8", progress=False)
    assert pq.read_table(tmp_path / "cleaned/train").to_pylist() == [
        {"cuda_source": "void f(float x) {}", "tags": ["y"]}
    ]
    with pytest.raises(warpwave.UsageError, match="typo"):
        warpwave.clean(index, tmp_path / "other", drop_findings="typo", progress=False)


def test_the_memory_budget_reaches_each_call(demo, tmp_path):
    assert warpwave.clean(demo, tmp_path / "cleaned", memory="8M", progress=False)["kept"] == 15
    calls = [(warpwave.clean, []), (warpwave.export, []), (warpwave.score, [tmp_path / "predictions.jsonl"])]
    for call, arguments in calls:
        with pytest.raises(warpwave.UsageError, match="512M"):
            call(demo, *arguments, tmp_path / "out", memory="plenty", progress=False)
