from html.parser import HTMLParser

import pyarrow.parquet as pq
import pytest

import warpwave


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = {}, ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] = dict(attributes)

    def handle_data(self, data):
        self.text += data


def test_a_pair_shows_its_three_texts_and_source_stays_text(demo_rows, tmp_path):
    row = demo_rows.slice(0, 1).to_pylist()[0]
    row["cuda_source"] = row["cuda_source"].replace("threadIdx.x", "threadIdx.x /*<img>*/", 1)
    pq.write_table(demo_rows.from_pylist([row]), tmp_path / "in.parquet")
    index = warpwave.index(tmp_path / "in.parquet", tmp_path / "out", progress=False)
    pair = index.pair(index.pairs["name"][0].as_py(), row=0, width=400)
    page = Page(pair._repr_html_())
    assert set(page.tags) == {"pre", "span"} and page.text == str(pair)
    assert all(word in page.text for word in ["__global__", "<img>", "FFMA", "s_endpgm"])
    with pytest.raises(warpwave.KernelNotFoundError, match="nowhere"):
        index.pair("nowhere")


def test_a_pair_is_data_and_its_twins_can_light_up(demo):
    pair = demo.pair("saxpy")
    [product] = [one for one in pair.sass if one.text.startswith("FFMA")]
    [twin] = [pair.amdgcn[link.amdgcn_index] for link in pair.links if link.sass_index == product.index]
    assert twin.text.startswith("v_fmac_f32") and "__global__" in pair.cuda_source
    assert pair.figures["sass_instructions"] == len(pair.sass) and pair.verdict["verdict"] == "same"
    assert f'data-name="cuda{product.index}" data-twins="hip{twin.index}"' in pair._repr_html_()
    with pytest.warns(UserWarning, match="7 kernels match"):
        assert demo.pair("magnitude").matches == 7


def test_the_report_and_the_list_of_tables(demo):
    page = Page(demo.report._repr_html_())
    assert list(page.tags) == ["iframe"] and "connected_components_cut_sass" in page.tags["iframe"]["srcdoc"]
    assert demo.report.figures and "start here" in Page(demo._repr_html_()).text
