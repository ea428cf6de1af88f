"""Evaluation settings: their canonical spelling, and whether they change what a score means."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Literal

from sota_tracker.registry.files import load_word_lists
from sota_tracker.registry.meaning import Setting
from sota_tracker.registry.names import LONGEST_LABEL, normalize_key

TRAINING_DATA = "pretraining data"
_SHOTS, _REASONING, _HARNESS = "shots", "chain of thought", ("harness", "harness version")
_FOOTNOTE, _RESOLUTION = "footnote", "resolution"
_PIXELS = re.compile(r"\d{3,4}(?: ?[x×*] ?\d{3,4})?")
_SQUARE = re.compile(r"(\d+) ?(?:[x×*] ?\1|²|\^\{?2\}?)")
_PATCH = re.compile(r"v?(?<!\d)(\d+\.\d+)\.\d\S*")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+")
_TIMES = re.compile(r"(?<=\d)\s*[x×*]\s*(?=\d)")
_EMPTIED = re.compile(r"[(\[][\s,;]*[)\]]|[\s,;]+(?=[)\]])|(?<=[(\[])[\s,;]+")


class Settings:
    def __init__(self, get_dataset_name: Callable[[str], str]) -> None:
        self._get_dataset_name = get_dataset_name
        lists = load_word_lists("settings")
        self._protocol = {
            normalize_key(spelling): name
            for name, aliases in lists["protocol"].items()
            for spelling in (name, *aliases)
        }
        self._descriptive = set(map(normalize_key, lists["descriptive"]))
        self._descriptive_endings = tuple(f" {word}" for word in lists["descriptive_endings"])
        self._method = set(map(normalize_key, lists["method"]))
        self._method_endings = tuple(f" {word}" for word in lists["method_endings"])
        self._descriptive_note: str = lists["descriptive_note"]
        self._size = re.compile(lists["size"])
        self._switches = set(lists["switches"])
        self._places = set(lists["places"])
        self._values = {word: value for value, listed in lists["values"].items() for word in listed}
        self._numbers: list[str] = lists["numbers"]
        count = "|".join([r"(?<![^\s(])\d{1,2}[-–]\d{1,2}", r"\d+", "few", *self._numbers])
        self._shots = re.compile(rf"(?<![^\W_])({count})[-_ ]?shots?(?![^\W_])", re.IGNORECASE)
        self._reasoning = re.compile(lists["chain_of_thought"], re.IGNORECASE)
        self._patterns: dict[str, dict[str, str]] = lists["patterns"]
        self._prose_keys: list[str] = lists["in_prose"]
        self._general_keys: list[str] = lists["general"]

    def setting(self, key: str, value: str) -> Setting:
        key = " ".join(key.replace("_", " ").casefold().split())
        describes = (
            normalize_key(key) in self._descriptive
            or key.endswith(self._descriptive_endings)
            or self._size.search(key)
        )
        if describes and normalize_key(key) not in self._protocol:
            return Setting(key, value, "descriptive")
        value = " ".join(value.casefold().split())
        if shots := self._shots.fullmatch(value):
            return Setting(_SHOTS, self._count(shots[1]), "protocol")
        if key in self._places:
            return Setting(key, value, "place")
        if self._protocol.get(normalize_key(value)) in self._switches:
            return Setting(self._protocol[normalize_key(value)], "true", "protocol")
        kind: Literal["protocol", "method", "unfamiliar"] = "unfamiliar"
        if key == "size" and _PIXELS.fullmatch(value):
            key = _RESOLUTION
        if normalize_key(key) in self._protocol:
            key, kind = self._protocol[normalize_key(key)], "protocol"
        elif normalize_key(key) in self._method or key.endswith(self._method_endings):
            kind = "method"
        return Setting(key, self._normalize_value(key, value), kind)

    def parse_entry(self, key: str, value: str) -> list[Setting]:
        """As `setting`, but the prose of a footnote, caption or section gives the keys it names."""
        setting = self.setting(key, value)
        if setting.key not in (_FOOTNOTE, "setting") and setting.kind != "place":
            return [setting]
        named = [self.setting(*entry) for entry in self.find_in_prose(value).items()]
        if setting.kind == "place":
            return [setting, *named]
        if setting.key == "setting":
            rest = self._extract(self.within(value)[0], self._prose_keys)[0]
            return named if named and not normalize_key(rest) else [setting]
        if named or re.search(self._descriptive_note, value):
            return named
        return [Setting(_FOOTNOTE, "other", "protocol")]

    def within(self, label: str) -> tuple[str, dict[str, str]]:
        """A label such as "Bench (5-shot, CoT)" without its settings, and those settings."""
        if len(label) > LONGEST_LABEL:
            return label, {}
        config = {}
        rest = label
        if len(shots := self._shots.findall(rest)) == 1:
            config[_SHOTS] = self._count(shots[0].casefold().replace("–", "-"))
            rest = self._shots.sub("", rest)
        if self._reasoning.search(rest):
            config[_REASONING] = "true"
            rest = self._reasoning.sub("", rest)
        return (_EMPTIED.sub("", rest).strip(" _-,/") if config else label), config

    def extract(self, text: str, keys: Iterable[str]) -> tuple[str, dict[str, str]]:
        """`text` without the settings that it names, among `keys` and the general ones."""
        return self._extract(text, dict.fromkeys([*keys, *self._general_keys]))

    def _extract(self, text: str, keys: Iterable[str]) -> tuple[str, dict[str, str]]:
        config: dict[str, str] = {}
        rest = text
        for key in keys:
            for value, pattern in self._patterns.get(key, {}).items():
                if found := _compile_phrase(pattern).search(rest):
                    printed = next(filter(None, found.groups()), found[0]).strip()
                    merge_config(config, {key: printed if value == "*" else value})
                    rest = f"{rest[: found.start()]} {rest[found.end() :]}"
        return (
            " ".join(_EMPTIED.sub("", rest).split()).strip(" _-,/+") if config else text
        ), config

    def find_in_prose(self, text: str) -> dict[str, str]:
        text = text[:LONGEST_LABEL]
        return self.within(text)[1] | self._extract(text, self._prose_keys)[1]

    def _normalize_value(self, key: str, value: str) -> str:
        if key in _HARNESS:
            return _PATCH.sub(r"\1", value)
        if whole := _WHOLE_NUMBER.fullmatch(value):
            return whole[1]
        if key == _RESOLUTION and (square := _SQUARE.fullmatch(value)):
            return square[1]
        if key == TRAINING_DATA and value not in self._values:
            return self._get_dataset_name(value).casefold()
        if key == _SHOTS:
            return self._count(value)
        return self._values.get(value) or _TIMES.sub("x", value)

    def _count(self, word: str) -> str:
        return str(self._numbers.index(word)) if word in self._numbers else word


def merge_config(config: dict[str, str], more: Mapping[str, str]) -> None:
    """Adds `more` to `config`. Two values of one key are both kept."""
    for key, value in more.items():
        config[key] = value if config.get(key, value) == value else f"{config[key]}, {value}"


@cache
def _compile_phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", re.IGNORECASE)
