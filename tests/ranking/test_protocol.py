import pytest
from support.stores import claim


def test_each_protocol_is_a_group_with_its_own_best(boards):
    def fid(method, value, sampling):
        return claim(method, value, metric="FID", config={"sampling": sampling})

    boards.store(
        one=[fid("A", 1.19, "random"), fid("A", 1.07, "balanced"), fid("B", 1.1, "balanced")]
    )
    assert boards.rows("SELECT value, rank, group_rank FROM results ORDER BY 1") == [
        (1.07, 1, 1),
        (1.1, 2, 2),
        (1.19, 3, 1),
    ]
    assert "sampling (balanced, random)" in boards.caveat("mixed_protocol")
    assert boards.leaders == [("A", False)]


def test_lead_won_under_another_protocol_is_disputed(boards):
    boards.store(one=[claim("A", 93.1, config={"training": "train and dev"}), claim("B", 92.8)])
    assert boards.leaders == [("A", True)]
    assert "1 of 2 ranked results" in boards.caveat("unstated_protocol")


@pytest.mark.parametrize(("rows", "groups"), [(9, 9), (10, 1)])
def test_unfamiliar_key_that_sets_every_row_of_a_long_board_apart_only_describes(
    boards, rows, groups
):
    boards.store(
        one=[
            claim(f"M{n}", 50 + n, config={"flavour": f"f{n}", "commit": f"c{n}"})
            for n in range(rows)
        ]
    )
    assert boards.rows("SELECT groups FROM boards") == [(groups,)]


def test_method_descriptors_make_no_group_and_no_conflict(boards):
    boards.store(
        one=[
            claim("A", 52.5, "COCO", "AP", config={"epochs": "36", "Size": "1280"}),
            claim("A", 48.5, "COCO", "AP", config={"epochs": "12", "Size": "640"}),
            claim("B", 50.5, "COCO", "AP", config={"section": "Light models"}),
        ],
        two=[claim("C", 40.5, "COCO", "AP")],
    )
    assert boards.rows("SELECT groups, disputed FROM boards") == [(1, False)]


def test_footnotes_are_normalised_to_known_keys(boards):
    notes = ["uses multi-scale testing", "with TTA", "numbers are from the model's report", "odd"]
    boards.store(one=[claim(f"M{n}", 50 + n, config={"footnote": t}) for n, t in enumerate(notes)])
    augmented = '{"test-time augmentation":"true"}'
    assert boards.by_method("protocol::VARCHAR") == {
        "M0": augmented,
        "M1": augmented,
        "M2": "{}",
        "M3": '{"footnote":"other"}',
    }


def test_points_and_percentages_rank_on_one_scale(boards):
    boards.store(one=[claim("A", 852, "OCRBench", "")], two=[claim("B", 86.4, "OCRBench", "")])
    assert boards.by_method("score") == {"A": 852, "B": 864}
    assert "multiplied by 10 " in boards.caveat("mixed_scale")


def test_leader_on_an_inferred_benchmark_is_disputed(boards):
    boards.store(
        one=[claim("A", 52.5, "COCO", "AP", dataset_declared=False, dataset_inferred=True)],
        two=[claim("B", 40.5, "COCO", "AP")],
    )
    assert boards.leaders == [("A", True)]
    assert "(one)" in boards.caveat("inferred_dataset")


def test_better_score_without_a_rank_disputes_the_leader(boards):
    boards.store(one=[claim("A", 80.5), claim("B", 70.5), claim("C", 90.5, method_guessed=True)])
    assert boards.leaders == [("A", True)]
    assert "C 90.5" in boards.caveat("better_unranked")


def test_better_score_without_the_usual_subset_disputes_the_leader(boards):
    boards.store(one=[claim("A", 70.5, "GPQA Diamond")], two=[claim("B", 80.5, "GPQA")])
    assert ("A", True) in boards.leaders
