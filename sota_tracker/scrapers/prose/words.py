"""The word lists of `data/words/prose.toml`, as pieces of regular expressions."""

import re
from functools import cache
from typing import Any

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.records.validation import read_toml


@cache
def load_word_lists() -> dict[str, Any]:
    lists = read_toml(get_bundled_directory("data") / "words" / "prose.toml")
    return {**lists, **lists["facts"], **lists["numbers"]}


@cache
def compile_pattern(template: str) -> re.Pattern[str]:
    """Compiles a template in which `<list>` stands for any whole word of that list."""

    def any_of(name: re.Match[str]) -> str:
        return rf"(?<![\w-])(?:{'|'.join(load_word_lists()[name[1]])})(?![\w-])"

    return re.compile(re.sub(r"(?<!\?P)<([a-z_]+)>", any_of, template), re.IGNORECASE)
