"""Creates the derived tables, the public views and their comments from `schemas/`."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache

lazy import duckdb
lazy from duckdb import DuckDBPyConnection

from sota_tracker.bundled import get_bundled_directory

_COLUMN_COMMENT = re.compile(r"(\w+)\"?,?  -- (.+)$", re.MULTILINE)
# Others build on these, in this order.
_BASE_VIEWS = ("results", "boards")


def read_sql(name: str) -> str:
    return (get_bundled_directory("schemas") / f"{name}.sql").read_text(encoding="utf-8")


def read_steps(folder: str) -> Iterator[tuple[str, str]]:
    """The numbered queries of a folder, in order, each under the name that later ones use."""
    for path in sorted((get_bundled_directory("schemas") / folder).glob("[0-9]*.sql")):
        yield path.stem.partition("_")[2], path.read_text(encoding="utf-8")


def quote_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


@cache
def hash_layout() -> str:
    """Changes with any of the SQL, and then everything is derived again."""
    digest = hashlib.sha256()
    for path in sorted(get_bundled_directory("schemas").rglob("*.sql")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def install_views(connection: DuckDBPyConnection) -> None:
    """Brings the derived schema and the views up to this release. Users' own objects stay."""
    if _read_installed_layout(connection) == hash_layout():
        return
    connection.execute("DROP SCHEMA IF EXISTS derived CASCADE")
    connection.execute(read_sql("derived"))
    connection.execute(read_sql("methods/tables"))
    connection.execute(
        f"INSERT INTO derived.state (layout) VALUES ({quote_literal(hash_layout())})"
    )
    connection.execute(_build_results_at())
    connection.execute("CREATE TABLE derived.results AS FROM results_at('infinity') LIMIT 0")
    others = sorted(
        path.stem for path in (get_bundled_directory("schemas") / "views").glob("*.sql")
    )
    for name in dict.fromkeys([*_BASE_VIEWS, *others]):
        _install_view(connection, name)


def _read_installed_layout(connection: DuckDBPyConnection) -> str | None:
    try:
        return str(connection.execute("SELECT layout FROM derived.state").fetchall()[0][0])
    except duckdb.CatalogException:
        return None


def _build_results_at() -> str:
    """The ranking steps as one query, so that a plain DuckDB client can rank any past moment."""
    chain = ",\n".join(
        f"{name} AS MATERIALIZED (\n{query})" for name, query in read_steps("ranking")
    )
    return f"""
        CREATE OR REPLACE MACRO results_at(as_of) AS TABLE
        WITH scope AS (FROM derived.columns),
        moment AS (
            SELECT CASE WHEN typeof(as_of) = 'TIMESTAMP WITH TIME ZONE'
                THEN make_timestamp(epoch_us(as_of::TIMESTAMPTZ)) ELSE as_of::TIMESTAMP END AS time
        ),
        {chain}
        {read_sql("ranking/results")};
        COMMENT ON MACRO TABLE results_at IS 'The columns of results, as observed at a UTC time.'
    """


def _install_view(connection: DuckDBPyConnection, name: str) -> None:
    """A view file starts with the view's comment, and each column's follows it on its line."""
    text = read_sql(f"views/{name}")
    connection.execute(text.replace("CREATE VIEW", "CREATE OR REPLACE VIEW", 1))
    summary = " ".join(re.findall(r"^-- (.+)", text.partition("CREATE")[0], re.MULTILINE))
    inherited = read_sql("views/results") if "results.*" in text else ""
    comments = dict(_COLUMN_COMMENT.findall(inherited + text))
    columns = [row[0] for row in connection.execute(f"DESCRIBE {name}").fetchall()]
    statements = [f"COMMENT ON VIEW {name} IS {quote_literal(summary)}"] + [
        f'COMMENT ON COLUMN {name}."{column}" IS {quote_literal(comments[column])}'
        for column in columns
        if column in comments
    ]
    connection.execute(";".join(statements))
