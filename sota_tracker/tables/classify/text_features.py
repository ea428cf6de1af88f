"""Tags for the text of one header or cell: word lists, registry matches and spelling."""

import re
from functools import cache, lru_cache

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.classify.features import encode_tokens, select_flags
from sota_tracker.tables.labels.terms import classify_term, looks_like_name, read_terms
from sota_tracker.tables.values.cells import is_numeric
from sota_tracker.tables.values.dates import looks_like_date
from sota_tracker.tables.words import get_word_list, normalize_header_words

MAX_LABEL_LENGTH = 48  # a longer cell is a description

# Word lists that must match a whole header, and those that may match any part of it.
_WHOLE_HEADER_LISTS = (
    "method", "weak_method", "task", "dataset", "split", "part", "subset", "domain", "metric",
    "value", "score", "unit", "direction", "provenance", "category", "rank", "row_number",
    "submitter", "organisation", "open_weights", "paper", "code", "parameters", "n", "gain",
    "summary_row", "placeholder", "rank_by", "lone_setting", "greek_letter", "config", "filler",
    "not_result_corner", "log_column", "setting_number", "quantity", "description",
)  # fmt: skip
_PARTIAL_HEADER_LISTS = (
    "date", "cost", "quantity", "speed", "not_speed", "setting_number", "description", "setting",
    "per_item", "counted", "never_a_class", "bit_widths", "stderr", "stddev", "interval",
    "ci_low", "ci_high",
)  # fmt: skip
_WHOLE_CELL_LISTS = (
    "numbered_part", "subset", "number_format", "link_label", "venue", "statistic", "filler",
    "yes", "no", "age", "sex",
)  # fmt: skip
_PARTIAL_CELL_LISTS = ("model_family", "ours", "not_result_row")

_HEADER_SHAPES = {
    "count": r"(?i).*(?<!\w)#(?! ?\d).*|(?:n_|num_|no\.? of |number of ).*|\|[^|]{1,8}\|",
    "plural": r"(?:[A-Za-z]+ )?[A-Za-z][a-z]{2,}(?<![aisu])(?<!ic)s",
    "symbol": r"(?:[A-Za-zα-ω][_^]\{[^{}]{1,8}\}[ /]*)+",
    "initials": r"[A-Z]{1,2}",
    "bracketed": r"\(.*\)",
    "size_unit": r".*[(\[](?:[KMBG]i?B?|k)[)\]].*",
    "other_unit": r".+[(\[](?!%).*",
    "plus_minus": r".*±.*",
    "slash": r".+/.+",
}
_CELL_SHAPES = {
    "citation": r".*(?:⟦|\[\d|et al).*",
    "enumerator": r"\((?:[A-Za-z]|[ivx]+|\d\d?)\)|[a-z]\)|[A-Z]",
    "digits_only": r"(?=.*\d)(?:[\W\d_]+(?i:[KMG]i?B|min\w*|hours?|days?)?|[\da-f]{7,})",
    "size": r"[\d.x×]+ ?[kKMBG]",
    "number_with_unit": r"\d[\d.]* ?[a-zA-Z%]{1,5}",
    "mixture": r".*\w ?\+ ?\w[^+]*\+ ?\w.*",
    "gain": r"\(? ?[-+−↑↓] ?\d.*",
    "clock": r"\d+:\d\d(?::\d\d)?|\d+h ?\d+m\w*|\d+m ?\d+s",
    "variant": r"(?:\+|w/|[-–] ?\w|with).*",
    "lowercase": r"[a-z][a-z ._-]*",
    "capitalized": r"[A-Z][a-z]+\.?",
    "initials": r"[A-Z]{1,4}",
    "count": r"#.*",
    "url": r"http.*",
}


@lru_cache(maxsize=8192)
def tag_header(text: str, registry: Registry) -> frozenset[str]:
    if not text:
        return frozenset({"empty"})
    text = text[:200]
    full_words, bare_words = (
        normalize_header_words(text),
        normalize_header_words(text, brackets=False),
    )
    whole, partial, shapes = _compile_header_patterns()
    return frozenset(
        [
            *[tag for tag, pattern in whole if pattern.fullmatch(bare_words.rstrip(" %"))],
            *[tag for tag, pattern in partial if pattern.search(full_words)],
            *[tag for tag, pattern in shapes if pattern.fullmatch(text)],
            *tag_terms(text, registry),
            *select_flags(numeric=is_numeric(text), names_score=names_score(text, registry)),
        ]
    )


@lru_cache(maxsize=8192)
def tokenize_header(text: str) -> list[str]:
    return encode_tokens(normalize_header_words(text[:200]) + "#" * ("#" in text))


@lru_cache(maxsize=16384)
def tag_cell(text: str, registry: Registry) -> frozenset[str]:
    if len(text) > 2 * MAX_LABEL_LENGTH:
        return frozenset(select_flags(long=True, paragraph=True, citation="⟦" in text))
    whole, partial, shapes = _compile_cell_patterns()
    bare_words = normalize_header_words(text, brackets=False)
    return frozenset(
        [
            *[tag for tag, pattern in whole if pattern.fullmatch(bare_words)],
            *[tag for tag, pattern in partial if pattern.search(text)],
            *[tag for tag, pattern in shapes if pattern.fullmatch(text)],
            *tag_terms(text, registry),
            *select_flags(
                numeric=is_numeric(text),
                date=looks_like_date(text.rpartition("\n")[2]),
                long=len(text) > MAX_LABEL_LENGTH,
                phrase=text.count(" ") > 1,
            ),
        ]
    )


@lru_cache(maxsize=16384)
def tag_terms(text: str, registry: Registry) -> list[str]:
    """Return what the label resolver finds in `text`."""
    terms = read_terms(text, registry)
    kind = classify_term(terms.bare, registry)
    return select_flags(
        registered_metric=bool(terms.metric) and classify_term(terms.metric, registry) == "metric",
        registered_dataset=kind == "dataset",
        metric=terms.metric and not terms.is_loose,
        metric_word=terms.is_loose,
        dataset=terms.dataset,
        split=terms.splits,
        average=terms.average,
        total=terms.average and get_word_list("whole").is_all_of(terms.average),
        setting=terms.config,
        percent=terms.unit == "percent",
        unit=terms.unit and terms.unit != "percent",
        arrow=terms.direction != "unknown",
        unrecognized=not terms.is_recognised,
        name_like=looks_like_name(text),
    )


def names_score(header: str, registry: Registry) -> bool:
    """Return whether `header` names a benchmark, or a metric other than a size or a setting."""
    terms = read_terms(header, registry)
    if not terms.metric:
        return bool(terms.dataset or terms.average)
    text = normalize_header_words(terms.metric, brackets=False)
    if get_word_list("speed").is_in(text) and not get_word_list("not_speed").is_in(text):
        return True
    if metric := registry.metric(terms.metric):
        return metric.direction == "higher" or not get_word_list("quantity").is_in(text)
    return not (
        get_word_list("quantity").is_in(text) or get_word_list("setting_number").is_in(text)
    )


type _TaggedPatterns = list[tuple[str, re.Pattern[str]]]


@cache
def _compile_header_patterns() -> tuple[_TaggedPatterns, ...]:
    return _compile_patterns(_WHOLE_HEADER_LISTS, _PARTIAL_HEADER_LISTS, _HEADER_SHAPES)


@cache
def _compile_cell_patterns() -> tuple[_TaggedPatterns, ...]:
    return _compile_patterns(_WHOLE_CELL_LISTS, _PARTIAL_CELL_LISTS, _CELL_SHAPES)


def _compile_patterns(
    whole_lists: tuple[str, ...], partial_lists: tuple[str, ...], shapes: dict[str, str]
) -> tuple[_TaggedPatterns, ...]:
    return (
        [(f"is_{name}", get_word_list(name).pattern) for name in whole_lists],
        [(f"has_{name}", get_word_list(name).pattern) for name in partial_lists],
        [(name, re.compile(pattern, re.DOTALL)) for name, pattern in shapes.items()],
    )
