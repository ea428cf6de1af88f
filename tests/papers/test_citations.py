"""References, and the citations of HTML and Markdown pages."""

import pytest

from sota_tracker import Tracker
from sota_tracker.publish.papers import add_references
from sota_tracker.tables.parse.citations.bibliography import Bibliography
from sota_tracker.tables.parse.citations.reference import Reference, parse_reference

README = """# Kestrel

| Model | CIFAR-10 accuracy |
|---|---|
| Heron [1] | 71.5 |
| Kestrel | 80.2 |

[1] A. Elm and B. Fir. Herons at scale. arXiv:1905.01234, 2019.

```bibtex
@article{tools, title={A Toolbox}, author={Oak, Ed}, year={2020}}
@article{kestrel, title={Kestrel: A Fast Classifier}, author={Ash, Cy and others},
  year={2024}, eprint={2403.00002}}
```
"""
PAPER = """<html><body><article class="ltx_document"><h1>Kestrel: A Fast Classifier</h1><table>
<tr><th>Model</th><th>CIFAR-10 accuracy</th></tr><tr><td>Kestrel</td><td>80.2</td></tr>
<tr><td>Heron <cite class="ltx_cite">{citation}</cite></td><td>71.5</td></tr></table>
<li class="ltx_bibitem"><span class="ltx_tag ltx_tag_bibitem">{label}</span>
<span class="ltx_bibblock">Ann Elm and Bo Fir.</span>
<span class="ltx_bibblock">Herons at scale.</span>
<span class="ltx_bibblock">CoRR, abs/1905.01234, 2019a.</span></li></article></body></html>"""


@pytest.mark.parametrize(
    "entry",
    [
        "A. Elm and B. Fir. Herons at scale. In Birds, pages 2001–2010, 2019.",
        "A. Elm and B. Fir, “Herons at scale,” in Proc. Birds, 2019, pp. 1–9.",
        "Elm, A.; and Fir, B. 2019. Herons at scale. In Birds 2018.",
        "Elm, A., Fir, B.: Herons at scale. In: Birds (2019)",
        "Elm, A., & Fir, B. (2019). Herons at scale. Birds, 3(1).",
        "Elm, A. and Fir, B. Herons at scale. Birds, 2019.",
    ],
)
def test_common_styles_give_the_same_reference(entry):
    expected = Reference(title="Herons at scale", authors=("A. Elm", "B. Fir"), year=2019)
    assert parse_reference([entry]) == expected


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Heron [2]", "Second"),
        ("Heron (Elm et al., 2019b)", "Second"),
        ("Heron (Elm and Fir 2019a)", "First"),
        ("Heron (Elm et al., 2019)", None),
        ("Heron [1, 2]", None),
        ("Heron [3]", None),
    ],
)
def test_only_an_unambiguous_citation_resolves(text, title):
    bibliography = Bibliography(
        {
            "1": Reference(title="First", authors=("Ann Elm",), year=2019, year_suffix="a"),
            "2": Reference(title="Second", authors=("Ann Elm",), year=2019, year_suffix="b"),
        }
    )
    reference = bibliography.resolve_citation(text)
    assert (reference and reference.title) == title


@pytest.mark.parametrize(
    ("citation", "label"), [("[7]", "[7]"), ("(Elm and Fir, 2019a)", "Elm and Fir (2019a)")]
)
def test_an_html_row_gets_the_paper_and_date_that_it_cites(tmp_path, citation, label):
    path = tmp_path / "2403.00002.html"
    path.write_text(PAPER.format(citation=citation, label=label))
    own, baseline = Tracker(tmp_path).extract(path)
    assert (own["result_date"], baseline["result_date"]) == ("2024-03-01", "2019-05-01")
    assert baseline["origin_paper_url"] == "https://arxiv.org/abs/1905.01234"


def test_a_readme_gives_bibtex_its_own_paper_and_the_cited_one(tmp_path):
    (tmp_path / "README.md").write_text(README)
    tracker = Tracker(tmp_path / "workspace")
    tracker.init(empty=True)
    tracker.add(tmp_path / "README.md")
    tracker.refresh()
    add_references(tmp_path / "refs.bib", tracker.compare("CIFAR-10"))
    entries = (tmp_path / "refs.bib").read_text().split("@misc")[1:]
    assert [entry.splitlines()[1:4] for entry in entries] == [
        ["  author = {Cy Ash},", "  title = {{Kestrel: A Fast Classifier}},", "  year = {2024},"],
        ["  author = {A. Elm and B. Fir},", "  title = {{Herons at scale}},", "  year = {2019},"],
    ]
