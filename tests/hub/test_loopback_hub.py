"""The loopback Hub speaks the protocol that the real client expects, and warpwave shares that client's cache."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from huggingface_hub import HfApi, scan_cache_dir
from huggingface_hub.errors import EntryNotFoundError, GatedRepoError, RepositoryNotFoundError, RevisionNotFoundError

ROOT = Path(__file__).parents[2]
REPO, TOKEN = "acme/kernels", "hf_loopback"
DEMO = ROOT / "data/demo.parquet"
FILES = {"LICENSE": ROOT / "LICENSE", "data/train 0.parquet": DEMO, "data/deep/test.parquet": DEMO}


@pytest.fixture(scope="module")
def hub():
    command = ["cargo", "run", "-q", "--example", "loopback_hub", "--", TOKEN, *(f"{k}={v}" for k, v in FILES.items())]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        endpoint, commit = server.stdout.readline().split()
        yield HfApi(endpoint=endpoint, token=TOKEN), commit


def index(api, cache, out, **environment):
    environment = (
        os.environ | {"HF_ENDPOINT": api.endpoint, "HF_HUB_CACHE": str(cache), "HF_TOKEN": TOKEN} | environment
    )
    command = ["cargo", "run", "-q", "--bin", "warpwave", "--", "index", f"hf://datasets/{REPO}", "-o", out]
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    return json.loads((out / "manifest.json").read_text())["inputs"]


def test_the_client_lists_every_page_and_resolves_revisions(hub):
    api, commit = hub
    assert sorted(api.list_repo_files(REPO, repo_type="dataset")) == sorted(FILES)
    assert api.dataset_info(REPO, revision="refs/convert/parquet").sha == commit


def test_the_client_knows_each_refusal(hub, tmp_path):
    api, _ = hub
    good = {"repo_id": REPO, "filename": "LICENSE", "repo_type": "dataset", "cache_dir": tmp_path}
    for change, error in [
        ({"token": False}, GatedRepoError),
        ({"repo_id": "acme/other"}, RepositoryNotFoundError),
        ({"revision": "other"}, RevisionNotFoundError),
        ({"filename": "other"}, EntryNotFoundError),
    ]:
        with pytest.raises(error):
            api.hf_hub_download(**good | change)


def test_warpwave_reads_the_clients_cache_offline(hub, tmp_path):
    api, commit = hub
    snapshot = Path(api.snapshot_download(REPO, repo_type="dataset", cache_dir=tmp_path / "cache"))
    assert all((snapshot / path).read_bytes() == file.read_bytes() for path, file in FILES.items())
    inputs = index(api, tmp_path / "cache", tmp_path / "out", HF_HUB_OFFLINE="1")
    assert [(each["commit"], each["split"]) for each in inputs] == [(commit, "test"), (commit, "train")]


def test_the_client_reads_warpwaves_cache_offline(hub, tmp_path):
    api, _ = hub
    index(api, tmp_path / "cache", tmp_path / "out")
    options = {"repo_type": "dataset", "cache_dir": tmp_path / "cache", "local_files_only": True}
    assert Path(api.hf_hub_download(REPO, "data/train 0.parquet", **options)).read_bytes() == DEMO.read_bytes()
    assert scan_cache_dir(tmp_path / "cache").warnings == []
