import asyncio
import json
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from sota_tracker.cli.agents.answers import MOST_CHARACTERS, MOST_ROWS, answer_call
from sota_tracker.cli.agents.server import build_server
from sota_tracker.publish.delimited import to_json_text


def converse(server, *calls):
    async def talk():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(talk())


def test_an_agent_gets_direction_caveats_and_sources_from_every_tool(boards):
    sota = StdioServerParameters(
        command=str(Path(sys.executable).with_name("sota")), args=["-w", str(boards), "mcp"]
    )
    tools, replies = converse(
        sota,
        ("search", {"text": "noisy"}),
        ("board", {"name": "noisy set", "top": 1}),
        ("compare", {"dataset": "noisy", "mine": ["Us=70.5"]}),
        ("sql", {"sql": "SELECT board_id, method FROM leaders WHERE dataset = 'Noisy Set'"}),
        ("changes", {"since": "2d"}),
    )
    assert {tool.name for tool in tools} == {
        "search",
        "board",
        "compare",
        "check",
        "models",
        "changes",
        "sql",
    }
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert not any(reply.is_error for reply in replies), replies
    *about_noisy, changes = [json.loads(reply.content[0].text) for reply in replies]
    for reply in about_noisy:
        [board] = reply["boards"]
        assert (board["direction"], board["sources"]) == ("higher", ["lab"])
        assert board["caveats"][0]["kind"] == "statistical_tie"
        assert reply["rows"][0]["method"] == "Quill-7B"
    assert about_noisy[1]["truncated"]
    assert about_noisy[2]["verdicts"][0]["outcome"] == "within_noise"
    assert "new_best" in {row["kind"] for row in changes["rows"]}
    assert changes["boards"][0]["direction"] == "lower"


def test_an_agents_sql_reads_no_file_and_its_mistakes_come_with_the_remedy(boards, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("not for agents")
    _, (refused, ambiguous) = converse(
        build_server(boards),
        ("sql", {"sql": f"FROM read_text('{private}')"}),
        ("board", {"name": "quiz"}),
    )
    assert refused.is_error
    assert "reach no file" in refused.content[0].text
    assert ambiguous.is_error
    assert "Quiz Bench: F1" in ambiguous.content[0].text


def test_an_endless_query_is_stopped(boards):
    endless = "SELECT sum(hash(range)) FROM range(1_000_000_000_000)"
    _, [reply] = converse(build_server(boards, seconds=0.5), ("sql", {"sql": endless}))
    assert reply.is_error
    assert "Stopped after 0.5 seconds" in reply.content[0].text


@pytest.mark.parametrize(
    "sql",
    [
        "FROM range(1_000_000_000_000)",
        "SELECT repeat('x', 100_000) AS text, range(1000) AS list",
        "FROM results, range(100)",
    ],
)
def test_a_large_answer_is_cut_and_says_so(tracker, sql):
    reply = answer_call(tracker, "sql", {"sql": sql, "as_of": None})
    assert reply["truncated"]
    assert 0 < len(reply["rows"]) <= MOST_ROWS
    assert len(to_json_text(reply)) <= MOST_CHARACTERS
