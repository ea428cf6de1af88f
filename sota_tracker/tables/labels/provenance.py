"""Separates a README's own results from those that it quotes."""

import re
from collections.abc import Sequence

from sota_tracker.records import Claim, Document
from sota_tracker.registry.names import split_words as split_words
from sota_tracker.tables.labels.patterns import get_pattern
from sota_tracker.tables.page import Page
from sota_tracker.tables.words import get_word_list

_MIN_NAME_LENGTH = 3
_MAX_PATH_PARTS = 7


def assign_readme_provenance(claims: Sequence[Claim], document: Document, page: Page) -> None:
    """The project's own rows are self-reported, and then the other rows are secondary.

    A README that lists no system of its own, such as a leaderboard, is left unknown.
    """
    is_readme = document.path.suffix.lower() == ".md" and not page.paper
    if (
        not is_readme
        or document.definition.provenance
        or get_word_list("leaderboard").is_in(page.title)
    ):
        return
    entrants = {id(claim.entrant): claim.entrant for claim in claims}.values()
    spellings = {entrant.method: split_words(entrant.method) for entrant in entrants}
    own_methods = {entrant.method for entrant in entrants if entrant.is_own}
    for project in _list_project_names(document, page):
        if matching := _match_project(project, spellings):
            own_methods |= matching
            break
    for entrant in entrants if own_methods else ():
        if entrant.provenance == "unknown":
            entrant.provenance = "self_reported" if entrant.method in own_methods else "secondary"


def _list_project_names(document: Document, page: Page) -> list[list[str]]:
    """The words of the title and of each directory, the nearest first."""
    directories = reversed(document.path.parts[-_MAX_PATH_PARTS:-1])
    names = [page.title.partition(":")[0], *(re.split("[+]|__", name)[-1] for name in directories)]
    ignored = get_pattern("not_a_project")
    return [[word for word in split_words(name) if not ignored.fullmatch(word)] for name in names]


def _match_project(project: list[str], spellings: dict[str, list[str]]) -> set[str]:
    """The methods that begin with the first word of `project`, as "Alpha-7B" does for "Alpha 2"."""
    if not project or len(project[0]) < _MIN_NAME_LENGTH:
        return set()
    joined = "".join(project)
    return {
        method
        for method, keys in spellings.items()
        if keys[:1] == project[:1] or "".join(keys).startswith(joined)
    }
