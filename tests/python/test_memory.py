import doctest

import datasets
import polars
import pyarrow as pa
import pytest

import warpwave

FORMS = {
    "table": lambda table: table,
    "batch": lambda table: table.combine_chunks().to_batches()[0],
    "reader": lambda table: table.to_reader(max_chunksize=2),
    "dict": lambda table: table.to_pydict(),
    "dictionary": lambda table: pa.table({name: table[name].dictionary_encode() for name in table.column_names}),
    "pandas": lambda table: table.to_pandas(),
    "polars": polars.from_arrow,
    "dataset": lambda table: datasets.Dataset.from_dict(table.to_pydict()),
    "iterable": lambda table: datasets.Dataset.from_dict(table.to_pydict()).to_iterable_dataset(),
}


@pytest.mark.parametrize("form", FORMS)
def test_rows_in_memory_give_the_pairs_of_a_file(form, demo, demo_rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tables = warpwave.to_tables(FORMS[form](demo_rows.slice(0, 5)))
    assert tables.rows.num_rows == 5 and tables.pairs.equals(demo.pairs.filter(pa.compute.field("row_id") < 5))
    assert tables.describe("pairs") == demo.describe("pairs") and not any(tmp_path.iterdir())


def test_a_selection_of_a_dataset_is_followed(demo_rows):
    selected = datasets.Dataset.from_dict(demo_rows.to_pydict()).select([5, 0])
    assert warpwave.to_tables(selected).rows["filename"].to_pylist() == list(selected["filename"])
    with pytest.raises(TypeError, match="'train'"):
        warpwave.to_tables(datasets.DatasetDict(train=selected))


def test_no_rows_and_no_columns(demo_rows):
    assert warpwave.to_tables(demo_rows.slice(0, 0)).pairs.num_rows == 0
    with pytest.raises(warpwave.InputError, match="column"):
        warpwave.to_tables({"text": ["a"]})


def test_one_listing_as_text_bytes_or_file(demo, demo_rows, tmp_path):
    text, pair = demo_rows["hip_device"][0].as_py(), demo.pairs.to_pylist()[0]
    (tmp_path / "listing").write_text(text)
    for listing in [text, text.encode(), tmp_path / "listing"]:
        kernel = warpwave.inspect(listing)["kernels"][0]
        assert (kernel["symbol"], kernel["instructions"]) == (pair["hip_symbol"], pair["amdgcn_instructions"])
    with pytest.raises(warpwave.InputError):
        warpwave.inspect("Dear reader")
    with pytest.raises(warpwave.InputNotFoundError):
        warpwave.inspect(tmp_path / "gone")


@pytest.mark.parametrize("module", [warpwave, warpwave._memory])
def test_the_examples_in_docstrings(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = doctest.testmod(module)
    assert results.attempted > 0 and results.failed == 0
