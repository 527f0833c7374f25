"""These tests run against the installed package."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import warpwave


@pytest.fixture(scope="session")
def root(request):
    return request.config.rootpath


@pytest.fixture(scope="session")
def demo_file(root):
    return root / "data" / "demo.parquet"


@pytest.fixture(scope="session")
def demo_rows(demo_file):
    return pq.read_table(demo_file)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's index. Do not change it."""
    return warpwave.index(warpwave.DEMO, tmp_path_factory.mktemp("demo") / "out", progress=False)


@pytest.fixture(scope="session")
def shards(demo_rows, tmp_path_factory) -> Path:
    """A folder that takes an optimised build some seconds to index, so that a test can step in."""
    folder = tmp_path_factory.mktemp("shards")
    for number in range(8):
        pq.write_table(pa.concat_tables([demo_rows] * 100), folder / f"{number}.parquet")
    return folder


@pytest.fixture(scope="session")
def assert_like_a_plain_run(shards, tmp_path_factory):
    plain = warpwave.index(shards, tmp_path_factory.mktemp("plain"), progress=False)

    def check(index):
        assert index.counts == plain.counts
        assert [name for name in plain.counts if not index.table(name).equals(plain.table(name))] == []

    return check
