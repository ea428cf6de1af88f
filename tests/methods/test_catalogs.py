import json
from datetime import date

import pytest

from sota_tracker.records import CatalogModel, Document
from sota_tracker.scrapers.dispatch import scrape


def read_models(name, text, encoding="utf-8"):
    reading = scrape(Document(f"https://example.org/{name}", text.encode(encoding)))
    assert not list(reading.claims)
    return reading.models


def test_models_dev_gives_facts_under_each_unambiguous_name():
    entry = {"open_weights": True, "modalities": {}, "release_date": "2026-01-02", "license": "MIT"}
    weights = [{"url": "https://huggingface.co/acme-ai/Net-2"}]
    catalog = {
        "acme/net-2": entry | {"name": "Net 2", "weights": weights},
        "mistral/prism": entry | {"name": "Prism", "release_date": "2026-01"},
    }
    first, second = read_models("models.json", json.dumps(catalog))
    assert first.names == ("acme/net-2", "Net 2", "acme-ai/Net-2")
    assert (first.license, first.release_date) == ("MIT", date(2026, 1, 2))
    assert (second.names, second.organisation) == (("mistral/prism",), "Mistral AI")


def test_epoch_model_list_gives_facts_and_no_results():
    text = (
        "Model,Organization,Publication date,Parameters,Model accessibility\n"
        'Net 2,"Meta AI,Inria",2024-05-06,7.1e9,Open weights (unrestricted)\n'
        "Net 3,,,,API access\n"
    )
    assert read_models("all_ai_models.csv", text) == [
        CatalogModel(
            names=("Net 2",),
            organisation="Meta",
            parameters=7.1e9,
            open_weights=True,
            release_date=date(2024, 5, 6),
        ),
        CatalogModel(names=("Net 3",), open_weights=False),
    ]


@pytest.mark.parametrize(
    ("prefix", "delimiter", "count", "encoding"),
    [
        ("", ";", "7,1E+09", "utf-8-sig"),
        ("sep=;\r\n", ";", "7.100.000.000,0", "cp1252"),
        ("Models\r\n\r\n", "\t", "7,100,000,000", "utf-16"),
    ],
)
def test_epoch_model_list_as_a_spreadsheet_saves_it(prefix, delimiter, count, encoding):
    text = prefix + (
        "Model|Organization|Publication date|Parameters|Model accessibility\r\n"
        f"Net 2|Meta AI,Inria|2024-05-06|{count}|Open weights (unrestricted)\r\n"
    ).replace("|", delimiter)
    [model] = read_models("all_ai_models.csv", text, encoding)
    assert (model.names, model.organisation, model.parameters) == (("Net 2",), "Meta", 7.1e9)


def test_hub_listing_gives_size_and_license():
    entry = {"id": "acme/net", "safetensors": {"total": 1234567}, "tags": ["license:mit"]}
    document = Document("https://huggingface.co/api/models", json.dumps([entry]).encode())
    [model] = scrape(document).models
    assert (model.parameters, model.license, model.open_weights) == (1234567, "mit", True)
