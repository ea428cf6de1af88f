"""Bold cells show whether a table's rows or its columns compete."""

from support.pages import grid, html, labelled, markdown, pipes


def methods(*rows):
    claims = markdown("## Results", pipes(*rows)).claims
    return list(dict.fromkeys(claim.entrant.method for claim in claims))


ACROSS = [
    "elbow|**0.9**|0.8|0.7",
    "wrist|0.4|**0.6**|0.5",
    "hip|**0.3**|0.2|0.1",
    "knee|0.5|0.4|**0.6**",
]


def test_best_of_each_row_puts_the_systems_in_columns():
    assert methods("|Wren|Lark|Swift", *ACROSS) == ["Wren", "Lark", "Swift"]


def test_without_bold_unfamiliar_rows_stay_the_systems():
    assert methods("|Wren|Lark|Swift", *(row.replace("*", "") for row in ACROSS))[0] == "elbow"


def test_rows_headed_as_models_stay_the_systems():
    assert methods("Model|Wren|Lark|Swift", *ACROSS)[0] == "elbow"


def test_best_of_each_column_keeps_the_systems_in_rows():
    rows = ["Hinge loss|0.5|0.6|0.7", "Focal loss|**0.8**|**0.9**|**0.8**", "Dice loss|0.4|0.3|0.2"]
    assert methods("|Cloudy|Rainy|Snowy", *rows) == ["Hinge loss", "Focal loss", "Dice loss"]


def test_corner_that_names_each_header_row_leaves_the_systems_in_rows():
    header = ["Dataset|COCO|SNLI-VE", "Split|test|val", "Metric|CIDEr|Acc."]
    reading = html(grid(*header, "Owl|119.0|85.3", "Jay|130.4|86.6"))
    assert labelled(reading)[1] == ("Owl", "SNLI-VE", "val", "Acc.", 85.3)


def test_word_that_all_headers_share_is_no_part_of_their_names():
    assert methods("Dataset|Wren Score|Lark Score", "SQuAD|1.5|2.5", "DROP|3.5|4.5") == [
        "Wren",
        "Lark",
    ]


def test_proposed_is_no_part_of_a_name():
    assert methods("Model|F1", "Proposed OwlNet|0.5", "Proposed method|0.4", "Jay (SOTA)|0.3") == [
        "OwlNet",
        "Proposed method",
        "Jay",
    ]


def test_raised_parts_of_a_header_name_the_parts_of_its_cells():
    claims = html(grid("Model|MMMU<sup>val/test</sup>", "Owl|30.0/28.4")).claims
    assert [(claim.measure.dataset, claim.measure.split) for claim in claims] == [
        ("MMMU", "val"),
        ("MMMU", "test"),
    ]


def test_lead_in_with_a_metric_outweighs_rows_that_sound_like_settings():
    rows = pipes("|dev|test", "beam size 4|6.56|5.95", "beam size 8|6.54|6.00")
    assert len(markdown("The WERs are", rows).claims) == 4
