"""The bundled registry of model families, publishers and single models."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from typing import Any, Literal

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.records.validation import read_toml


@dataclass(frozen=True, slots=True)
class Family:
    """An entry of `families.toml`, which documents the fields."""

    pattern: str
    organisation: str
    open_weights: bool | Literal["sized"] | None = None
    license: str | None = None
    unmarked: Literal["base", "instruct"] | None = None
    has_effort: bool = False
    has_size_words: bool = False


@dataclass(frozen=True, slots=True)
class RegisteredModel:
    """An entry of `models.toml`, which documents the fields."""

    name: str
    aliases: Iterable[str] = ()
    only_snapshot: date | None = None
    parameters: float | None = None
    active_parameters: float | None = None
    open_weights: bool | None = None
    license: str | None = None
    release_date: date | None = None


@cache
def read_method_data(name: str) -> dict[str, Any]:
    return read_toml(get_bundled_directory("data") / "registry" / "methods" / f"{name}.toml")


def list_registered_models() -> list[RegisteredModel]:
    models = read_method_data("models")["models"]
    return [RegisteredModel(name, **fields) for name, fields in models.items()]


class FamilyIndex:
    """Finds families by name and publishers by account."""

    def __init__(self, suffix_words: Iterable[str]) -> None:
        """`suffix_words` may follow a family's pattern in the name of a member."""
        self._families = [Family(**entry) for entry in read_method_data("families")["families"]]
        # The group that identifies a branch comes last, so that `re` can skip by first character.
        patterns = "|".join(f"(?:{family.pattern})()" for family in self._families)
        suffixes = "|".join(sorted(suffix_words, key=lambda word: (-len(word), word)))
        self._pattern = re.compile(rf"(?:{patterns})(?:[\d.]+k?|{suffixes})*+")
        publishers = read_method_data("organisations")
        self._hosts = set(map(_normalize_account, publishers["hosts"]))
        self._organisations: dict[str, str] = {
            _normalize_account(account): name
            for name, accounts in publishers["organisations"].items()
            for account in (name, *accounts)
        }

    def find_family(self, words: Iterable[str]) -> Family | None:
        match = self._pattern.fullmatch("".join(words))
        return self._families[match.lastindex - 1] if match and match.lastindex else None

    def find_organisation(self, account: str) -> str | None:
        return self._organisations.get(_normalize_account(account))

    def is_host(self, account: str) -> bool:
        return _normalize_account(account) in self._hosts

    def get_owner_key(self, account: str) -> str:
        """Return one key for all accounts of a known publisher, or else `account` itself."""
        organisation = self.find_organisation(account)
        return _normalize_account(organisation) if organisation else account


@lru_cache(maxsize=10_000)
def _normalize_account(account: str) -> str:
    return re.sub(r"[\W_]", "", account.lower())
