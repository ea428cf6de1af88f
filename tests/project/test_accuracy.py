"""Accuracy on the labelled corpus must not fall."""

import pytest
from accuracy.cells import score_cells
from accuracy.documents import download_documents, read_labels
from support.server import Server


@pytest.mark.parametrize("name", ["html", "markdown"])
def test_labelled_results_are_found_with_their_direction(corpus, name):
    scores = score_cells(read_labels(corpus / name / "facts.jsonl"), corpus / name)
    assert scores.found > 0.97 * scores.results
    assert scores.junk <= 0.025 * scores.non_results
    assert scores.direction_right > 0.97 * scores.directed
    assert scores.direction_wrong <= 0.005 * scores.directed


def test_document_is_downloaded_once_from_its_reference_and_scored(tmp_path):
    manifest = tmp_path / "MANIFEST.tsv"
    manifest.write_text("file\trepository\tcommit\tpath\na.md\tlab/net\tc0ffee\tdocs/README.md\n")
    page = "| Model | WER |\n|-|-|\n| Heron | 4.1 |\n| Egret | 5.3 |\n"
    with Server({"/lab/net/c0ffee/docs/README.md": page}) as server:
        for _ in range(2):
            download_documents(manifest, tmp_path / "cache", server.url(""))
        assert len(server.paths()) == 1
    label = {"file": "a.md", "method": "Heron", "value": 4.1, "labels": ["WER"]}
    labels = [label | {"direction": "higher"}, label | {"value": 9.9, "direction": None}]
    scores = score_cells(labels, tmp_path / "cache")
    assert (scores.results, scores.found, scores.direction_wrong) == (2, 1, 1)
