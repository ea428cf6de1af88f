"""Tells methods from reference rows, and from labels that mean something only in one paper."""

import re

from sota_tracker.registry.files import load_word_lists
from sota_tracker.registry.meaning import MethodName
from sota_tracker.registry.method_names import parse_method_name


class Methods:
    def __init__(self) -> None:
        lists = load_word_lists("methods")
        self._reference = _compile_pattern(lists["reference"])
        self._local = _compile_pattern(lists["local"])

    def method(self, name: str) -> MethodName:
        plain = name.casefold().replace("_", " ").strip()
        parsed = parse_method_name(name)
        key = parsed.key
        if self._reference.match(plain):
            return MethodName(key, "reference")
        # "Claude Sonnet 4 (w/o thinking)" is a model at one effort, not an ablation.
        is_local = parsed.family is None and self._local.match(plain)
        return MethodName(key, "local" if is_local else "method")


def _compile_pattern(alternatives: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{each})" for each in alternatives))
