"""The regular expressions of `data/registry/words/context.toml`."""

import re
from functools import cache

from sota_tracker.registry.files import load_word_lists


@cache
def get_pattern(name: str) -> re.Pattern[str]:
    return re.compile(load_word_lists("context")[name].replace("\n", ""), re.IGNORECASE)
