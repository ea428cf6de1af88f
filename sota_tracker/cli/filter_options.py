"""The filter options that `show` and `models` share."""

from enum import StrEnum
from typing import Annotated

import typer

DEFAULT_TABLE_ROWS = 50


class Provenance(StrEnum):
    official = "official"
    paper_reported = "paper_reported"
    self_reported = "self_reported"
    reproduced = "reproduced"
    secondary = "secondary"
    unknown = "unknown"


TopOption = Annotated[
    int | None,
    typer.Option(
        min=0, metavar="N", help="The best N; 0 for all. Default: 50 in a table, else all."
    ),
]
ConfigOption = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="Only this setting; KEY= for unstated. Repeatable."),
]
ProvenanceOption = Annotated[
    list[Provenance] | None, typer.Option(help="Only this provenance. Repeatable.")
]
MinSizeOption = Annotated[
    str | None, typer.Option(metavar="SIZE", help="At least this many parameters: 350M.")
]
MaxSizeOption = Annotated[
    str | None, typer.Option(metavar="SIZE", help="At most this many parameters: 8B.")
]
OpenOption = Annotated[
    bool | None, typer.Option("--open/--closed", help="Only open, or closed, weights.")
]
SinceOption = Annotated[
    str | None, typer.Option(metavar="DATE", help="Only results dated then or later.")
]
UntilOption = Annotated[
    str | None, typer.Option(metavar="DATE", help="Only results dated then or earlier.")
]
