import csv
import io
import json
import os
import signal
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sota_tracker import SotaError
from sota_tracker.cli.output import Format, escape_control_characters, print_rows
from sota_tracker.publish.delimited import to_json_text, write_csv
from sota_tracker.publish.phrases import format_score
from sota_tracker.records.times import parse_as_of, parse_moment

NOW = datetime(2026, 5, 10, 12)
SOTA = Path(sys.executable).with_name("sota")


def written(value):
    stream = io.StringIO(newline="")
    write_csv(["a", "b"], [[value, 0]], stream)
    return list(csv.reader(io.StringIO(stream.getvalue(), newline="")))[1][0]


@pytest.mark.parametrize("text", ["=1+2", "+A1", "-1+2", "@SUM(A1)", "\t=1", "\r1", "  =1", "＝1"])
def test_text_that_a_spreadsheet_would_run_stays_text(text):
    assert written(text) == f"'{text}"


@pytest.mark.parametrize("value", [-3.5, -2, "-3.5", "-1e-3", "+4.0", "-12%", "a=b", "GPT-4"])
def test_negative_numbers_and_ordinary_text_are_written_unchanged(value):
    assert written(value) == str(value)


def test_a_column_name_cannot_be_a_formula_either():
    stream = io.StringIO()
    write_csv(["=1"], [], stream)
    assert stream.getvalue().strip() == "'=1"


@given(st.text())
def test_any_text_survives_json_and_leaves_no_control_character(text):
    line = to_json_text({"text": text})
    assert json.loads(line) == {"text": text}
    assert escape_control_characters(line) == line
    assert len(line.splitlines()) == 1


def test_json_has_iso_times_and_no_nan():
    line = to_json_text([float("nan"), NOW, {date(2026, 1, 2): float("inf")}])
    assert json.loads(line) == [None, "2026-05-10T12:00:00", {"2026-01-02": None}]


def test_a_table_aligns_wide_characters_and_numbers(capsys):
    print_rows([{"name": "通义", "n": 5}, {"name": "a\nb", "n": 120}], Format.table)
    assert capsys.readouterr().out.splitlines() == [
        "name    n",
        "----  ---",
        "通义    5",
        "a b   120",
    ]


def test_no_rows_are_an_empty_json_array(capsys):
    print_rows([], Format.json)
    assert json.loads(capsys.readouterr().out) == []


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2026-04-24", datetime(2026, 4, 24)),
        ("2026-04-24 08:30", datetime(2026, 4, 24, 8, 30)),
        ("2026-04-24T08:30:00+02:00", datetime(2026, 4, 24, 6, 30)),
        ("2026-04-24t08:30z", datetime(2026, 4, 24, 8, 30)),
        ("7d", datetime(2026, 5, 3, 12)),
        (" 2 Weeks ago", datetime(2026, 4, 26, 12)),
        ("yesterday", datetime(2026, 5, 9)),
        (datetime(2026, 1, 1, 1, tzinfo=timezone(timedelta(hours=1))), datetime(2026, 1, 1)),
        (datetime(2026, 1, 1, tzinfo=UTC), datetime(2026, 1, 1)),
    ],
)
def test_moments_are_read_as_utc(text, moment):
    assert parse_moment(text, NOW) == moment


def test_as_of_a_date_includes_that_day():
    assert parse_as_of("2026-04-24", NOW) == datetime(2026, 4, 24, 23, 59, 59, 999999)


@pytest.mark.parametrize("text", ["03/04/2026", "", "3m", "2026-02-30", "99999999999d"])
def test_an_ambiguous_or_impossible_moment_is_refused(text):
    with pytest.raises(SotaError, match="Write a date"):
        parse_moment(text, NOW)


@pytest.mark.parametrize(
    ("score", "decimals", "factor", "text"),
    [
        (85.0, 2, 1, "85.00"),
        (43.36, 4, 100, "43.36"),
        (0.123456789012345, 15, 1, "0.12346"),
        (1e-9, 0, 1, "1e-09"),
        (1e300, 0, 1, "1e+300"),
    ],
)
def test_a_score_keeps_its_printed_precision(score, decimals, factor, text):
    assert format_score(score, decimals, factor) == text


def test_version_names_the_release(sota):
    assert sota("--version").stdout.startswith("sota-tracker 0.")


@pytest.mark.parametrize(("stop", "status"), [("close", 1), ("interrupt", 130)])
def test_an_endless_answer_streams_and_stops_quietly(boards, stop, status):
    arguments = [SOTA, "-w", boards, "query", "FROM range(1_000_000_000_000)"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"range"
        if stop == "close":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == status


def test_ctrl_c_stops_a_query_that_is_still_computing(tracker):
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    try:
        with pytest.raises(KeyboardInterrupt):
            tracker.query("SELECT sum(hash(range)) FROM range(20_000_000_000)")
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_a_message(boards):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [SOTA, "-w", boards, "query", "SELECT 1"],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert done.returncode == 1
    assert "No space left" in done.stderr
    assert "Traceback" not in done.stderr
    assert "Exception ignored" not in done.stderr


def test_show_is_utf8_in_any_locale_and_imports_nothing_slow(boards):
    done = subprocess.run(
        [SOTA, "-w", boards, "show", "rough"],
        env=os.environ | {"PYTHONIOENCODING": "ascii", "PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        check=True,
    )
    assert "通义" in done.stdout.decode()
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "duckdb" in imported
    slow = {
        "sota_tracker.records.settings",
        "rich",
        "numpy",
        "httpx",
        "jinja2",
        "sota_tracker.registry.registry",
    }
    assert not imported & slow


def test_an_error_message_cannot_drive_the_terminal(sota, boards):
    done = sota("-w", boards, "query", 'SELECT "\x1b[2J"', status=2)
    assert "\x1b" not in done.stderr
    assert r"\x1b[2J" in done.stderr
