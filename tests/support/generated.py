"""Files that are made from the code. `make generate` writes them, and a test checks for drift."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import TypeAdapter
from support.stores import query, store

from sota_tracker.records import Claim
from sota_tracker.records.settings import Settings

ROOT = Path(__file__).parents[2]
VIEWS = [
    "results",
    "benchmarks",
    "boards",
    "leaders",
    "methods",
    "caveats",
    "stability",
    "history",
    "changes",
    "sources",
    "runs",
]
INTRODUCTION = """\
# Schema

`sota.duckdb` opens in any DuckDB client from version 1.4.2, with no extension to install. Open it
read-only (`duckdb -readonly sota.duckdb`), and a nightly run can go on beside you. Times are UTC.
This page is generated from the comments in the database.

The views below and the macro `results_at(timestamp)` are the interface. The macro has the columns
of `results`, ranked as they were observed at that time and read with today's registry and
corrections. The schemas `stored` and `derived` are internal.
"""


def described_columns(workspace):
    return query(
        workspace,
        """SELECT view_name, views.comment, column_name, data_type, columns.comment
           FROM duckdb_views() AS views JOIN duckdb_columns() AS columns ON table_oid = view_oid
           WHERE NOT views.internal AND views.schema_name = 'main' ORDER BY column_index""",
    )


def schema_page():
    with TemporaryDirectory() as workspace:
        store(workspace, {})
        columns = described_columns(workspace)
    of_results = {row[2] for row in columns if row[0] == "results"}
    lines = [INTRODUCTION]
    for view in VIEWS:
        rows = [row for row in columns if row[0] == view]
        lines += [f"## {view}\n", f"{rows[0][1]}\n"]
        if view == "leaders":
            lines.append("It has every column of `results`, and these:\n")
            rows = [row for row in rows if row[2] not in of_results]
        lines += ["| Column | Type | Meaning |", "|---|---|---|"]
        lines += [f"| `{name}` | {kind} | {meaning} |" for _, _, name, kind, meaning in rows] + [""]
    return "\n".join(lines)


def generated_files():
    schemas = {"claim": TypeAdapter(Claim).json_schema(), "settings": Settings.model_json_schema()}
    return {ROOT / "docs" / "schema.md": schema_page()} | {
        ROOT / "schemas" / f"{name}.schema.json": json.dumps(schema, indent=2) + "\n"
        for name, schema in schemas.items()
    }


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
