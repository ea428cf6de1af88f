import html
import re
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.sites import parse_markdown

from sota_tracker.publish import escaping
from sota_tracker.publish.escaping import (
    escape_html,
    escape_markdown,
    escape_markdown_url,
    to_one_line,
    validate_web_url,
)

texts = st.text(st.sampled_from("ab1 .)(-+=#*_`~|\\[]<>&;!:/\n\t\x00é"), max_size=12).filter(
    to_one_line
)


@settings(max_examples=300)
@given(texts)
@example("---")
@example("1) x")
@example("&amp;")
def test_any_text_reads_as_itself_wherever_it_stands(text):
    safe = escape_markdown(text)
    tree = parse_markdown(f"# {safe}\n\n{safe}\n\n- {safe}\n\n| [{safe}](x) |\n|-|\n| {safe} |\n")
    tags = [node.tag for node in tree.css("body *")]
    assert tags == "h1 p ul li table thead tr th a tbody tr td".split()  # noqa: SIM905
    assert {node.text() for node in tree.css("h1, p, li, a, td")} == {to_one_line(text)}


@settings(max_examples=500)
@given(st.lists(st.sampled_from(["www", "WWW", "//", *"a1 .:,;/+%()-"]), max_size=6).map("".join))
def test_text_that_is_taken_for_plain_needs_no_escape(text):
    with patch.object(escaping, "_PLAIN_WORDS", re.compile("(?!)")):
        in_full = escape_markdown(text)
    assert (escape_markdown(text), escape_html(text)) == (in_full, html.escape(to_one_line(text)))


def test_ordinary_names_are_left_alone():
    for name in ("LLaMA-2 7B (chat)", "pass@1", "gpt_4.1", "-0.5", "R&D", "TÜRKSAT"):
        assert escape_markdown(name) == name


def test_address_cannot_end_its_link_or_cell():
    tree = parse_markdown(
        f"| [x]({escape_markdown_url('https://a.example/b c)|<d>?e=1&f=%20')}) |\n|-|"
    )
    assert tree.css_first("th a").attributes["href"].endswith("/b%20c%29%7C%3Cd%3E?e=1&f=%20")


@pytest.mark.parametrize(
    "url",
    ["javascript:x", "java\nscript:x", "data:,x", "file:///x", "//a.example", "http://[", None],
)
def test_only_web_addresses_become_links(url):
    assert validate_web_url(url) is None


def test_password_in_an_address_is_not_published():
    assert validate_web_url("https://me:secret@a.example/x") == "https://a.example/x"
