"""The code in the docs runs, and finds something."""

import ast
import re

import duckdb
import nbclient
import nbformat
import pytest

import warpwave


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    assert found
    return found


def test_duckdb_recipes(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    warpwave.index(warpwave.DEMO, "out", instructions=True, verify=True, progress=False)
    for query in blocks(root / "docs" / "recipes.md", "sql"):
        assert duckdb.sql(query).fetchall(), query


@pytest.mark.parametrize("page", ["recipes.md", "python.md"])
def test_python_blocks(page, root, demo, tmp_path, monkeypatch):
    monkeypatch.chdir(demo.path.parent if page == "recipes.md" else tmp_path)
    names = {}
    for block in blocks(root / "docs" / page, "python"):
        *statements, last = ast.parse(block).body
        exec(ast.unparse(statements), names)
        if isinstance(last, ast.Expr):
            assert len(eval(ast.unparse(last), names)) > 0, block
        else:
            exec(ast.unparse(last), names)


def test_the_notebook_runs_and_draws_its_plots(root):
    """It downloads a tokenizer from the Hub."""
    notebook = nbformat.read(root / "docs" / "tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": root / "docs"}}).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in data for data in shown) == 8
    assert "s_endpgm" in shown[-1]["text/html"]
