import json

import pytest
from support.feeds import read

ROWS = [("A", "q1", 1.0), ("A", "q2", 0.5), ("B", "q1", 0.0), ("B", "q2", 0.5)]
ITEMS = {"A": {"q1": 1.0, "q2": 0.5}, "B": {"q1": 0.0, "q2": 0.5}}


def table(header, separator=",", rows=ROWS):
    return "\n".join([header, *(separator.join(map(str, row)) for row in rows)]) + "\n"


def items(reading):
    return {claim.entrant.method: claim.items for claim in reading.claims}


RECORDS = [{"model": m, "example_id": i, "f1": s, "seconds": 3} for m, i, s in ROWS]
FORMS = {
    "plain.csv": table("system,item,score"),
    "tabs.tsv": table("Model\tQuestion ID\tZed", "\t"),
    "spaces.tsv": table("system seg_id score", " "),
    "mixed.tsv": table("system seg_id score", " ").replace("A ", "A\t").replace("B ", "B\t"),
    "excel.csv": "My run;;\r\n" + table("system;item;score", ";").replace(".", ","),
    "utf16.csv": table("system,item,score").encode("utf-16"),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS),
}


@pytest.mark.parametrize("name", FORMS)
def test_per_item_table_reads_the_same_however_it_is_saved(name):
    reading = read(name, FORMS[name])
    assert items(reading) == ITEMS
    assert [(claim.value, claim.n) for claim in reading.claims] == [(0.75, 2), (0.25, 2)]


def test_nested_outcomes_are_a_share_of_items():
    systems = {"A": {"q1": {"resolved": True, "cost": 2}, "q2": {"resolved": False}}}
    (claim,) = read("info.json", systems).claims
    assert (claim.value, claim.measure.unit, claim.measure.direction) == (0.5, "fraction", "higher")


@pytest.mark.parametrize(("sign", "direction"), [(-1, "higher"), (1, "lower")])
def test_fewest_errors_wins_whether_or_not_penalties_are_negated(sign, direction):
    from sota_tracker.registry.registry import get_builtin_registry

    rows = [("A", 1, 0), ("A", 2, 2 * sign), ("B", 1, sign), ("B", 2, 5 * sign)]
    reading = read("mqm.tsv", table("system seg_id mqm_avg_score", " ", rows))
    assert [claim.value for claim in reading.claims] == [sign, 3 * sign]
    assert get_builtin_registry().interpret(reading.claims[0].measure).direction == direction


def test_samples_of_one_item_are_averaged_and_bad_rows_counted():
    rows = [
        *ROWS,
        ("B", "q1", 1),
        ("B", "q3", ""),
        ("B", "q4", -1),
        ("B", "q5", 1, 2),
        ("", "q", 1),
    ]
    reading = read("s.csv", table("system,item,score", rows=rows))
    assert items(reading)["B"] == {"q1": 0.5, "q2": 0.5}
    assert reading.skips.total() == 4


def test_datasets_of_one_file_are_not_averaged_together():
    rows = [(*row, dataset) for dataset in ("Alpha", "Beta") for row in ROWS]
    claims = read("s.csv", table("system,item,score,dataset", rows=rows)).claims
    assert [claim.measure.dataset for claim in claims] == ["Alpha", "Alpha", "Beta", "Beta"]


def test_leaderboard_with_an_id_column_is_not_taken_for_per_item_scores():
    reading = read("board.csv", "id,model,accuracy\n1,NetA,70.1\n2,NetA,71.2\n3,NetB,60.3\n")
    assert reading.scraper != "per-item"


def test_any_three_columns_are_read_by_position_when_the_scraper_is_pinned():
    assert items(read("s.csv", table("who,task,points"), scraper="per-item")) == ITEMS


def test_words_in_a_leaderboard_row_are_not_taken_for_a_header():
    rows = "NetA,70.1,this model got one question wrong\nNetB,60.3,a b c\nNetB,61.3,a d c\n"
    assert read("board.csv", f"name,accuracy,notes\n{rows}").scraper != "per-item"


def test_name_saved_in_two_unicode_forms_is_one_system():
    rows = [("B\u00e9", "q0", 0), ("B\u00e9", "q1", 1), ("Be\u0301", "q2", "0.\uff15")]
    assert items(read("s.csv", table("system,item,score", rows=rows))) == {
        "Bé": {"q0": 0, "q1": 1, "q2": 0.5}
    }
