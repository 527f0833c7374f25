"""The source distribution holds all that a build needs. Building it would take minutes."""

import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    subprocess.run([sys.executable, "-m", "maturin", "sdist", "--out", folder], cwd=ROOT, check=True)
    [archive] = folder.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(folder)
    return folder / archive.name.removesuffix(".tar.gz")


def test_it_has_every_file_that_the_code_embeds(unpacked):
    embedded = []
    for source in unpacked.glob("crates/*/src/**/*.rs"):
        if not {"tests", "tests.rs"} & set(source.relative_to(unpacked).parts):
            code = source.read_text().split("#[cfg(test)]\nmod tests {")[0]
            embedded += [source.parent / path for path in re.findall(r'include(?:_str|_bytes)?!\(\s*"(.*?)"', code)]
    # The pages' files are named through a macro.
    embedded += [unpacked / path.relative_to(ROOT) for path in ROOT.glob("crates/*/web/**/*.*")]
    assert {"demo.parquet", "main.js"} <= {path.name for path in embedded}
    assert [path for path in embedded if not path.is_file()] == []


def test_it_has_the_readme_and_no_corpus(unpacked):
    assert [path.name for path in unpacked.glob("data/**/*")] == ["demo.parquet"]
    assert "Description-Content-Type: text/markdown" in (unpacked / "PKG-INFO").read_text()


def test_its_workspace_loads_with_its_lock_file(unpacked):
    command = ["cargo", "tree", "--locked", "--manifest-path", "crates/python/Cargo.toml"]
    assert "warpwave-formats" in subprocess.check_output(command, cwd=unpacked, text=True)
