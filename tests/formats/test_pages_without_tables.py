import json

import pytest
from support.saved import read_saved, triples

from sota_tracker.scrapers.addresses import to_readable_url

ROWS = [{"model": "Kestrel", "F1": 81.5}, {"model": "Heron", "F1": 79.5}]
EXPECTED = {("Kestrel", "F1", 81.5), ("Heron", "F1", 79.5)}
GRADIO = {
    "layout": {"id": 0, "children": [{"id": 1, "children": [{"id": 2}]}, {"id": 3}]},
    "components": [
        {"id": 1, "type": "tabitem", "props": {"label": "SQuAD"}},
        {
            "id": 2,
            "type": "dataframe",
            "props": {
                "value": {
                    "headers": ["Model", "F1"],
                    "data": [
                        ['<a href="https://example.org/k">Kestrel</a>', 81.5],
                        ["[Heron](https://example.org/h)", 79.5],
                    ],
                }
            },
        },
        {
            "id": 3,
            "type": "dataframe",
            "props": {
                "visible": False,
                "value": {"headers": ["Model", "F1"], "data": [["Wren", 1.5], ["Tit", 2.5]]},
            },
        },
    ],
}


def streamed(value):
    payload = f'1:"$Sreact.fragment"\n2a:{json.dumps(["$", "div", None, value])}\n'
    halves = payload[:50], payload[50:]
    return "".join(f"<script>self.__next_f.push([1,{json.dumps(h)}])</script>" for h in halves)


NEXT_DATA = json.dumps({"props": {"pageProps": {"rows": ROWS}}})
EMBEDDED = {
    "next-stream": streamed({"rows": ROWS}),
    "next-data": f'<script id="__NEXT_DATA__" type="application/json">{NEXT_DATA}</script>',
    "gradio": f"<script>window.gradio_config = {json.dumps(GRADIO)};</script>",
    "variable": f"<script>const rows = {json.dumps(ROWS)}; draw(rows)</script>",
}


@pytest.mark.parametrize("name", EMBEDDED)
def test_table_embedded_as_json_is_read(name):
    assert triples(read_saved("a.html", f"<html><div id=root></div>{EMBEDDED[name]}")) == EXPECTED


def test_gradio_table_takes_its_dataset_from_its_tab():
    claims = read_saved("config", json.dumps(GRADIO)).claims
    assert [claim.measure.dataset for claim in claims] == ["SQuAD", "SQuAD"]


def test_layout_data_in_a_script_is_not_a_result():
    images = [{"name": f"logo{n}", "width": 120 + n, "height": 40.5} for n in range(4)]
    plans = [{"name": "Free", "price": 0, "seats": 1}, {"name": "Pro", "price": 9.5, "seats": 5}]
    assert not read_saved("a.html", streamed({"images": images, "plans": plans})).claims


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ('<div id="root"></div><script src="app.js"></script>', "drawn by JavaScript"),
        (
            "<h1>Board</h1><p>About.</p><table><thead><tr><th>Model<th>F1</thead>"
            "<tbody></tbody></table><script src=a.js></script>",
            "drawn by JavaScript",
        ),
        (
            '<h2>Results</h2><img src="img/main.png"><script src="a.js"></script>',
            "image (main.png)",
        ),
        ('<h1>Hello</h1><p>Nothing here.</p><img src="logo.png">', "no table"),
    ],
)
def test_page_with_no_results_says_why(page, cause):
    assert cause in read_saved("a.html", page).empty_because


RAW = "https://raw.githubusercontent.com"


@pytest.mark.parametrize(
    ("shared", "readable"),
    [
        ("2410.03565", "https://arxiv.org/html/2410.03565"),
        ("arXiv:2410.03565v2", "https://arxiv.org/html/2410.03565v2"),
        ("https://arxiv.org/abs/2410.03565v1?context=cs", "https://arxiv.org/html/2410.03565v1"),
        ("arxiv.org/pdf/2410.03565.pdf", "https://arxiv.org/html/2410.03565"),
        ("https://arxiv.org/abs/cs/0112017", "https://arxiv.org/html/cs/0112017"),
        ("https://github.com/acme/owl.js.git", f"{RAW}/acme/owl.js/HEAD/README.md"),
        ("https://github.com/acme/owl/#results", f"{RAW}/acme/owl/HEAD/README.md"),
        ("https://github.com/acme/owl/blob/v2/a/b.csv?plain=1", f"{RAW}/acme/owl/v2/a/b.csv"),
        ("https://github.com/acme/owl/tree/main/eval", f"{RAW}/acme/owl/main/eval/README.md"),
        ("https://hf.co/acme/owl-7b", "https://huggingface.co/acme/owl-7b/resolve/main/README.md"),
        (
            "https://huggingface.co/datasets/acme/owl/blob/main/r.csv",
            "https://huggingface.co/datasets/acme/owl/resolve/main/r.csv",
        ),
        ("https://huggingface.co/api/models", None),
        ("https://github.com/acme/owl/archive/main.tar.gz", None),
        ("https://example.org/github.com/acme/owl", None),
        ("results.csv", None),
    ],
)
def test_shared_address_resolves_to_the_readable_document(shared, readable):
    assert to_readable_url(shared) == readable
