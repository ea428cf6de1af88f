"""Finds the system that a sentence gives a number to, or decides that it names none."""

import re

from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.prose.words import compile_pattern

_LONGEST_NAME = 6  # words
_POSSESSIVE = re.compile(r"\w(?=['’]s\s+(?:[\w@+-]+\s+){0,5}$)")
_NAME_AHEAD = re.compile(r"(?:\w[\w./+-]*\w\+*|\w)(?: [A-Z\d][\w./+-]*(?<!\.)){0,4}")


def find_system_before(text: str, registry: Registry) -> str | None:
    """The system to which the number that follows `text` belongs."""
    verbs = list(compile_pattern(r"<reports>|(?P<places><places>)").finditer(text))
    last = verbs[-1] if verbs else None
    if owner := _POSSESSIVE.search(text):
        owns_number = not last or last.end() <= owner.start() or last[0] in ("was", "is")
        if owns_number and not compile_pattern("<diversions>").search(text, owner.end()):
            return _name_ending(text[: owner.end()], registry, anywhere=True)
    follower = compile_pattern(r".*followed by (?P<name>[^,;]+?),? (?:with|at|\()").match(text)
    if follower and last and last.start() < follower.end():
        return _name_ending(follower["name"], registry)
    if last is None:
        return None
    tail = text[last.end() :]
    if last["places"]:
        _, *introduced = re.split(r"\b(?:with|at)\b", tail, maxsplit=1)
        if not introduced:
            return None
        tail = introduced[0]
    if (
        ";" in tail
        or compile_pattern("<diversions>").search(tail)
        or _names_another(tail, registry)
    ):
        return None
    return _find_subject(text, verbs, registry)


def find_system_after(text: str, registry: Registry) -> str | None:
    """The system in "... for X", which follows a number."""
    link = re.match(r"\s*(?:for|by|from)\s+(?:the\s+)?", text)
    name = link and _NAME_AHEAD.match(text, link.end())
    return name[0] if name and _is_name(name[0], registry) and not name[0].isdigit() else None


def _names_another(tail: str, registry: Registry) -> bool:
    """Whether a new clause leaves out its verb, as in "X scored 90 F1 and Y 85 F1"."""
    clause = re.search(r"(?:,|\band)\s+(?!and\b)(\S+)\s+(?:an?\s.*)?$", tail)
    return bool(clause and _is_name(clause[1], registry))


def _find_subject(text: str, verbs: list[re.Match[str]], registry: Registry) -> str | None:
    *earlier, verb = verbs
    before = compile_pattern(r"(?:\s+<adverbs>)*\s*$").sub("", text[: verb.start()], count=1)
    if relative := re.search(r",?\s+(?:which|who)$", before):
        return _name_ending(before[: relative.start()], registry, anywhere=True)
    if verb[0].endswith("ing") or re.search(r"\b(?:and|but)$", before):
        return _find_subject(text, earlier[:1], registry) if earlier else None
    if aside := re.search(r",([^,]+),$|\(([^()]+)\)$", before):
        head = _name_ending(before[: aside.start()], registry)
        return head or (_name_ending(aside[1], registry) if aside[1] else None)
    return _name_ending(before, registry, after_clause=bool(earlier))


def _name_ending(
    text: str, registry: Registry, *, anywhere: bool = False, after_clause: bool = False
) -> str | None:
    """The name that `text` ends with. Unless `anywhere`, it must stand where a subject does."""
    words = text.replace("—", ", ").translate(str.maketrans("", "", '“”"')).split()
    if (
        len(words) > 1
        and words[-1].islower()
        and compile_pattern("<system_nouns>").fullmatch(words[-1])
    ):
        words.pop()
        if words[-1].islower() and not re.search(r"\d", words[-1]):
            return None  # "the winning team", "the fine-tuned model"
    name: list[str] = []
    while words and len(name) < _LONGEST_NAME and _continues_name(words[-1], name):
        name.insert(0, words.pop())
    if len(name) > 1 and registry.benchmark(name[0]):
        return " ".join(name[1:])  # "On MMLU GPT-4 scored"
    previous = words[-1] if words else ""
    opens = previous[-1:] in ("", ",", ";", ":") or compile_pattern(r"<openers>|.*['’]s").fullmatch(
        previous
    )
    if not (anywhere or opens or (after_clause and previous == "and")):
        return None
    printed = " ".join(name)
    if printed.islower() and not re.search(r"\d", printed) and previous.lower() in ("the", "our"):
        return None
    return (
        printed if _is_name(printed, registry, starts_sentence=not words, lower_case=True) else None
    )


def _continues_name(word: str, name: list[str]) -> bool:
    """Walks backwards: a lower-case word can be a whole name, but no part of a longer one."""
    if (
        word[-1] in ",;:"
        or word.endswith(("'s", "’s"))
        or compile_pattern("<not_names>").fullmatch(word)
    ):
        return False
    if name and name[0].isalpha() and name[0].islower() and name[0] not in ("mini", "nano"):
        return False
    return not name or not word.islower() or bool(re.search(r"\d", word))


def _is_name(
    text: str, registry: Registry, *, starts_sentence: bool = False, lower_case: bool = False
) -> bool:
    if not re.search(r"[^\W\d]", text) or compile_pattern("<not_names>").fullmatch(text):
        return False
    if registry.benchmark(text) or registry.metric(text) or registry.language(text):
        return False
    if text.isalpha() and (text.islower() or (starts_sentence and text.istitle())):
        # Nothing but its ending tells such a word from "researchers" or "pruning".
        return (lower_case or text.istitle()) and not text.endswith(("s", "ing", "ed", "ion"))
    return True
