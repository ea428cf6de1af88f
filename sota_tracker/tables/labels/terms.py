"""Sorts the words of one label into dataset, split, metric, settings, unit and direction."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from sota_tracker.records import Direction
from sota_tracker.registry.rates import is_rate
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.values.cells import is_numeric
from sota_tracker.tables.values.text import (
    narrow_brackets,
    split_marks,
    strip_citations,
    to_plain_text,
)
from sota_tracker.tables.words import get_word_list

type Kind = Literal["dataset", "metric", "split", "setting", "average", "other"]

UP, DOWN = "↑⬆▲⇑↗🔼", "↓⬇▼⇓↘🔽"
_ARROWS = re.compile(rf"[\^_]\{{\s*[{UP}{DOWN}]\s*\}}|[{UP}{DOWN}]")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_RAISED_WORDS = re.compile(r"\^\{([^{}]{2,}|[A-Z])\}")
_JOINT = re.compile(r"\s*[\s_,:/]\s*|(?<=[a-z])-(?=[A-Za-z])")
_SHOTS = re.compile(r"(?<![\w-])(?:\d+(?:-\d+)?|zero|one|few)(?:[- ]?shots?|-s)\b", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"([^=]{1,30}?)\s*=\s*([^=]{1,30})")
_RATE_SUFFIX = re.compile(r"\s*\b(?:speed|rate)$", re.IGNORECASE)
_NAME_LIKE = re.compile(r"[a-z][A-Z]|[A-Z]{2}|[A-Za-z]-?\d|\d[A-Z]")
_LONGEST_LABEL = 120  # anything longer is not searched for names
_MOST_WORDS = 8
_LONGEST_TEXT = 500


@dataclass(slots=True)
class Terms:
    """Shared between callers, so never changed once it is built."""

    dataset: str = ""
    metric: str = ""
    splits: list[str] = field(default_factory=list)
    average: str = ""
    other: str = ""  # words that nothing recognises
    config: dict[str, str] = field(default_factory=dict)
    unit: str | None = None
    direction: Direction = "unknown"
    is_loose: bool = False  # the metric is known only by a word such as "failure" in it
    marks: tuple[str, ...] = ()
    bare: str = ""  # the label without arrows, units and marks

    @property
    def is_recognised(self) -> bool:
        named = (
            self.dataset
            or (self.metric and (self.unit or not self.is_loose))
            or self.average
            or self.direction != "unknown"
        )
        return bool(named or ((self.splits or self.config) and not self.other))


@lru_cache(maxsize=16384)
def read_terms(label: str, registry: Registry) -> Terms:
    terms = Terms(direction=parse_stated_direction(label))
    text = strip_citations(narrow_brackets(label[:_LONGEST_TEXT]))
    text, terms.marks = split_marks(_ARROWS.sub(" ", text))
    for phrase in ("higher_is_better", "lower_is_better"):
        text = get_word_list(phrase).pattern.sub("", text)
    text = _strip_unit(
        to_plain_text(
            _RAISED_WORDS.sub(lambda m: _convert_superscript(m[1], terms, registry), text)
        ),
        terms,
    )
    if whole := _BRACKETED.fullmatch(text):
        text = whole[1]
    terms.bare = text
    if len(text) > _LONGEST_LABEL:
        terms.other = text
    elif classify_term(text, registry) != "setting" and registry.metric(text):
        terms.metric = text
    else:
        _add_with_brackets(text, terms, registry)
        if not terms.metric and _is_speed(terms):
            terms.metric, terms.other = terms.other, ""
        if get_word_list("time_per_item").is_all_of(terms.unit or ""):
            _name_latency(terms, registry)
        terms.is_loose = bool(terms.metric) and not _has_known_metric(terms.metric, registry)
    return terms


def _name_latency(terms: Terms, registry: Registry) -> None:
    """A unit such as "ms/token" makes "Decoding" or "Rate" a latency."""
    if not terms.metric or registry.direction_of(terms.metric) != "lower":
        stage = _RATE_SUFFIX.sub("", terms.bare)
        terms.metric, terms.other, terms.splits = f"{stage} latency".strip(), "", []


def _is_speed(terms: Terms) -> bool:
    """Only its unit makes "Speed" a metric, and says which way it runs."""
    is_timed = terms.unit and (
        is_per_second(terms.unit) or get_word_list("time_unit").is_all_of(terms.unit)
    )
    return bool(is_timed) and get_word_list("speed").is_in(terms.other)


def is_per_second(unit: str) -> bool:
    """For the unit of a time or speed: elsewhere hertz measure a pitch."""
    return is_rate(unit) or unit.casefold() == "hz"


def _convert_superscript(superscript: str, terms: Terms, registry: Registry) -> str:
    if registry.split(superscript):
        terms.splits.append(superscript)
        return ""
    return f" {superscript} "


def _has_known_metric(text: str, registry: Registry) -> bool:
    return classify_term(text, registry) == "metric" or bool(registry.find_metrics(text))


def parse_stated_direction(text: str) -> Direction:
    """From an arrow or from words such as "lower is better"; unknown if both ways are stated."""
    higher = any(arrow in text for arrow in UP) or get_word_list("higher_is_better").is_in(text)
    lower = any(arrow in text for arrow in DOWN) or get_word_list("lower_is_better").is_in(text)
    return "unknown" if higher == lower else "higher" if higher else "lower"


def normalize_unit_name(printed: str) -> str:
    return "percent" if printed.casefold() in ("%", "percent", "pct") else printed


def parse_setting_entry(text: str) -> dict[str, str]:
    if assignment := _ASSIGNMENT.fullmatch(text):
        return {assignment[1]: assignment[2]}
    return {"shots": re.sub("-s$", "-shot", text)} if _SHOTS.fullmatch(text) else {"setting": text}


def add_settings(config: dict[str, str], more: dict[str, str]) -> None:
    """Two values of one key are both kept."""
    for key, value in more.items():
        config[key] = value if config.get(key, value) == value else f"{config[key]}, {value}"


def looks_like_name(text: str) -> bool:
    """Whether it is spelt as datasets and models are, rather than as ordinary words."""
    return bool(_NAME_LIKE.search(text)) or get_word_list("dataset_ending").is_in(text)


@lru_cache(maxsize=16384)
def classify_term(text: str, registry: Registry) -> Kind:
    """What the whole text is, if it is one thing."""
    if get_word_list("average").is_all_of(text.rstrip(".")):
        return "average"
    if text.count(" ") >= _MOST_WORDS:
        return "other"
    if _ASSIGNMENT.fullmatch(text) and "@" not in text and "(" not in text:
        return "setting"
    if registry.metric(text):
        return "metric"
    if registry.benchmark(text):
        return "dataset"
    first_word = re.split(r"[-_ ]", text, maxsplit=1)[0]
    is_subset = (
        registry.split(first_word) and len(text.split()) < 3 and not mentions_metric(text, registry)
    )
    if is_subset or (len(text.split()) <= 3 and (registry.split(text) or registry.language(text))):
        return "split"
    if get_word_list("setting").pattern.match(text) and len(text.split()) <= 4 and "—" not in text:
        return "setting"
    return "other"


def mentions_metric(text: str, registry: Registry) -> bool:
    return bool(registry.find_metrics(text)) or registry.direction_of(text) != "unknown"


def _strip_unit(text: str, terms: Terms) -> str:
    def kept(bracket: re.Match[str]) -> str:
        pieces = [piece.strip() for piece in bracket[1].split(",") if piece.strip()]
        units = [p for p in pieces if get_word_list("unit_name").is_all_of(p.removeprefix("in "))]
        units = units or list(filter(get_word_list("time_per_item").is_all_of, pieces))
        units = [unit for unit in units if unit not in ("S", "M", "H")]  # sizes, not units
        if units:
            terms.unit = normalize_unit_name(units[0].removeprefix("in "))
        rest = [piece for piece in pieces if piece not in units]
        return f"({', '.join(rest)})" if rest else ""

    text = " ".join(_BRACKETED.sub(kept, text).split()).strip(" ,:")
    if not is_numeric(text) and text.strip("% ") != text and not re.search(r"\d ?%$", text):
        terms.unit = "percent"
        return text.strip("%, /")
    return text


def _add_with_brackets(text: str, terms: Terms, registry: Registry) -> None:
    main = " ".join(_BRACKETED.sub(" ", text).split())
    inner = re.sub(r"(?i)metric: ", "", ", ".join(_BRACKETED.findall(text)))
    asides = [
        piece.strip() for piece in _SHOTS.sub(r", \g<0>, ", inner).split(", ") if piece.strip()
    ]
    if (shots := _SHOTS.search(main)) and shots[0] != main:
        main = " ".join(_SHOTS.sub("", main).split()).strip(" ,-")
        asides.append(shots[0])
    for piece in _cut(main, registry) if main else ():
        _add(piece, terms, registry)
    for aside in asides:
        _add_aside(aside, terms, registry)


def _cut(text: str, registry: Registry) -> list[str]:
    """Cuts "Test perplexity" in two, at a joint that leaves a known thing on each side."""
    name, _, last = text.rpartition(" ")
    if name and registry.split(last) and classify_term(name, registry) == "dataset":
        return [name, last]
    if classify_term(text, registry) in ("metric", "dataset", "average"):
        return [text]
    metric, _, dataset = text.partition(" on ")
    if (
        dataset
        and classify_term(metric, registry) == "metric"
        and classify_term(dataset, registry) in ("dataset", "split")
    ):
        return [metric, dataset]
    fallback = [text]
    for joint in _JOINT.finditer(text):
        left, right = text[: joint.start()], text[joint.end() :]
        if not left or not right or classify_term(left, registry) == "other":
            continue
        kinds = {classify_term(left, registry), classify_term(right, registry)}
        if kinds == {"average", "dataset"} or (
            len(kinds) == 2 and not kinds & {"other", "average"}
        ):
            return [left, right]
        if kinds == {"dataset", "other"} and joint[0] != "-" and mentions_metric(right, registry):
            fallback = [left, right]
    return fallback


def _add(text: str, terms: Terms, registry: Registry) -> None:
    kind = classify_term(text, registry)
    is_identifier = len(text) > 24 and " " not in text and "-" in text
    if (
        kind == "other"
        and mentions_metric(text, registry)
        and not (is_identifier or _starts_with_benchmark(text, registry))
    ):
        kind = "metric"
    elif kind == "other" and _starts_with_benchmark(text, registry):
        kind = "dataset"
    if kind == "split":
        terms.splits.append(text)
    elif kind == "setting":
        add_settings(terms.config, parse_setting_entry(text))
    else:
        setattr(terms, kind, f"{getattr(terms, kind)} {text}".strip())


def _add_aside(text: str, terms: Terms, registry: Registry) -> None:
    """Unfamiliar words in brackets stay with what they qualify."""
    kind = classify_term(text, registry)
    if kind == "metric" and terms.metric:
        is_gloss = registry.metric(terms.metric) is registry.metric(text)
        terms.metric += "" if is_gloss else f" ({text})"
    elif kind in ("split", "setting", "metric") or (kind == "dataset" and not terms.dataset):
        _add(text, terms, registry)
    elif terms.dataset and not terms.metric and mentions_metric(text, registry):
        terms.metric = text
    elif terms.dataset:
        terms.splits.append(text)
    else:
        holder = "metric" if terms.metric else "average" if terms.average else "other"
        held = getattr(terms, holder)
        setattr(terms, holder, f"{held} ({text})" if held else text)


def _starts_with_benchmark(text: str, registry: Registry) -> bool:
    found = registry.find_benchmarks(text)
    return bool(found) and text.startswith(found[0])
