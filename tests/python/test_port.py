"""From sources to a review, with a shell script in place of the vendors' compilers."""

import shutil

import pytest

import warpwave

COMPILER = """#!/bin/sh
for last; do :; done
case "$*" in
    --version|--print-code*) ;;
    --dump-sass*) cat "$last" ;;
    *-cubin*) cp "$CELLS/cuda_device" "$last" ;;
    *-Xcompiler*) cp "$CELLS/cuda_host" "$last" ;;
    *--cuda-host-only*) cp "$CELLS/hip_host" "$last" ;;
    *) cp "$CELLS/hip_device" "$last" ;;
esac
"""


def test_sources_are_compiled_indexed_and_reviewed(root, tmp_path, monkeypatch):
    cells, compiler = root / "data" / "tutorial", tmp_path / "compiler"
    shutil.copytree(cells, tmp_path / "src", ignore=shutil.ignore_patterns("cuda_*", "hip_*"))
    monkeypatch.setenv("CELLS", str(cells))
    for variable in ["NVCC", "CUOBJDUMP", "NVDISASM", "HIPCC"]:
        monkeypatch.setenv(variable, str(compiler))
    with pytest.raises(warpwave.ToolError, match="NVCC"):
        warpwave.compile(tmp_path / "src", tmp_path / "built", progress=False)

    compiler.write_text(COMPILER)
    compiler.chmod(0o755)
    summary = warpwave.compile(tmp_path / "src", tmp_path / "built", hip_flags="-DA -DB", progress=False)
    assert [(one["status"], one["flags"]) for one in summary["sources"]] == [
        ("compiled", []),
        ("compiled", ["-DA", "-DB"]),
    ]
    index = warpwave.index(tmp_path / "built", tmp_path / "out", verify=True, progress=False)
    review = warpwave.review(index, max={"different_results": 0})
    assert [kernel["kinds"] for kernel in review.kernels] == [["different_results"], []]
    assert review.failures and "brighten" in review.markdown
