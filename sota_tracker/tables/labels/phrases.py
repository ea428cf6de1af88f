"""Finds datasets, splits, metrics and settings in a caption, heading or sentence."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.labels.patterns import get_pattern
from sota_tracker.tables.labels.terms import (
    Terms,
    classify_term,
    looks_like_name,
    mentions_metric,
    parse_setting_entry,
    read_terms,
)
from sota_tracker.tables.values.text import split_sentences, strip_citations, to_printed_text
from sota_tracker.tables.words import get_word_list

type DataRole = Literal["test", "training", "pretraining"]

LONGEST_NAME = 100

_NAME = r"[A-Z0-9][\w+'’-]*(?:\.\d\w*)*"
_DATA_NOUN = r"(?:data ?set|benchmark|corpus|challenge|test|val|dev)"
_ON_NAME = re.compile(
    rf"\b(?i:on|of|for|using) (?:the )?(?:\d{{1,3}}(?:K|,?000) )?"
    rf"({_NAME}(?: (?:{_NAME}|v\d[\d.]*\b)){{0,3}})"
    rf"( {_DATA_NOUN})?"
)
_OF_SYSTEM = re.compile(rf"\b(?:of|using) (?:the )?({_NAME}(?: (?!Model)(?!On ){_NAME})?)")
_METHOD_LEAD_IN = re.compile(
    rf"(?:For|(?:Results|Performance) (?:of|for)) (({_NAME})(?: with {_NAME})?) ?[:：]"
)
_OPENING_NAME = re.compile(rf"({_NAME}) (?i:data ?set|benchmark)\W*$")
_MORE_NAMES = re.compile(rf"(?:(?: ?\[\d+\])?(?:,? and|,) (?:the )?{_NAME})+")
_SUFFIX = re.compile(
    rf"(?:[-_+][\w+]+(?:\.\d+)?| ?v?\d+(?:\.\d+)?\b(?![-%]| ?(?!{_DATA_NOUN})[a-z]))*"
)
_SPLIT_PHRASE = re.compile(r"(?i)\b([\w-]+) (?:set|split|subset|data|server)s?\b")
_PLURAL = re.compile(r"(?:(?<=[A-Z]{3})|(?<= [Rr]ate)|(?<= [Ss]core))s\b")
_ARROWED = re.compile(r"\b([A-Z][\w@-]*[A-Z\d]) ?\(?[↑↓⬆⬇]")
_SHOTS = re.compile(r"(?i)\b(?:\d+|zero|one|few)[- ]shot\b(?! ?(?:and|or|vs|/|\(|,))")
_NUMBERING = re.compile(
    r"^\W*(?:(?:Appendix )?(?:[A-Z]\.)?\d{1,2}(?:\.\d+)*[.)]?|[IVX]+\.) (?=[^\da-z])"
)
_CALLED_DATASET = re.compile(rf"({_NAME}) (?i:data ?set|(benchmarks?))")
_HEADING_JOINT = re.compile(r"\s[-–—|>]\s|[:：]\s*|[(（]|[)）]")
_LABEL = re.compile(r"(?i)^(?:table|figure) [\w.]+[.:] ?")
_ASIDE = re.compile(r" ?\([^()]*\)")
_YEAR = re.compile(r"(?:19|20)\d\d$")
_CONJUNCTION_SIGNS = ("+", "&", "/")  # as in "Results + Models"
_LONGEST_SUBJECT = 6  # words
_EDGE_ORNAMENTS = re.compile(r"^[^\w(]+|[^\w)+]+$")


@dataclass(slots=True)
class Heading:
    text: str
    dataset: str = ""
    metric: str = ""
    splits: list[str] = field(default_factory=list)
    config: dict[str, str] = field(default_factory=dict)
    other: str = ""  # without generic words such as "Results on"


@lru_cache(maxsize=4096)
def read_heading(text: str, registry: Registry) -> Heading:
    title = _EDGE_ORNAMENTS.sub("", _NUMBERING.sub("", to_printed_text(text)))
    heading = Heading(text=shorten_text(get_pattern("disclosure_prompt").sub("", title)))
    others = []
    for piece in _HEADING_JOINT.split(heading.text):
        piece = piece.strip()
        is_training_data = not find_registered_datasets(piece, registry) and any(
            find_registered_datasets(piece, registry, role) for role in ("training", "pretraining")
        )
        if is_training_data:
            continue
        called = _CALLED_DATASET.fullmatch(piece)
        called = None if called and called[2] and not looks_like_name(called[1]) else called
        core = (
            piece
            if classify_term(piece, registry) == "dataset" and not called
            else _strip_generic_words(piece)
        )
        if (
            called
            and core == called[1]
            and not heading.dataset
            and _could_be_dataset(core, registry)
        ):
            heading.dataset = core if looks_like_name(core) else piece
        elif core and not _take(core, heading, piece, registry):
            others.append(core)
    if heading.metric and (gloss := re.search(rf"{re.escape(heading.metric)} \([A-Z-]+\)", text)):
        heading.metric = gloss[0]
    heading.other = ": ".join(others)
    return heading


def _take(text: str, heading: Heading, piece: str, registry: Registry) -> bool:
    """Puts one piece of a heading in its place, if it is recognised. `text` is its telling part."""
    terms = read_terms(text, registry)
    is_name = classify_term(text, registry) == "dataset"
    named = (
        []
        if is_name and not get_word_list("task_word").is_in(text)
        else find_registered_datasets(text, registry)
    )
    named = named or ([text] if is_name else [])
    named = named or (_find_unknown_datasets(piece, registry) if " on " in text else [])
    if len(named) == 1 and not heading.dataset:
        rest = text.removeprefix(named[0])
        is_remark = get_word_list("task_word").is_in(rest) or get_word_list("generic").is_in(rest)
        leads = text.startswith(named[0]) and len(rest.split()) <= 3 and not is_remark
        heading.dataset = terms.dataset if leads and terms.dataset else named[0]
        heading.splits += terms.splits or find_splits(text, registry)
        heading.metric = terms.metric if terms.dataset else heading.metric
    elif _is_metric_heading(text, terms, registry):
        is_plainer = (
            classify_term(terms.metric, registry)
            == "metric"
            != classify_term(heading.metric, registry)
        )
        heading.metric = terms.metric if is_plainer or not heading.metric else heading.metric
    elif classify_term(text, registry) == "split" or (
        text == heading.text and re.fullmatch("[A-Z]{2}", text)
    ):
        heading.splits.append(text)
    elif track := re.fullmatch(r"(?i)(\S+(?: \S+)?) (?:setting|track)", text):
        heading.splits.append(track[1])
    elif get_word_list("setting").is_in(text) and len(text.split()) <= 3:
        heading.config |= parse_setting_entry(text)
    else:
        return False
    return True


def _is_metric_heading(text: str, terms: Terms, registry: Registry) -> bool:
    last = text.rpartition(" ")[2]
    is_name = (
        looks_like_name(last)
        and classify_term(last, registry) != "metric"
        and classify_term(text, registry) != "metric"
    )
    is_short = len(text.split()) <= 5
    is_name = is_name or (terms.is_loose and get_word_list("task_word").is_all_of(last))
    is_name = is_name or (
        terms.is_loose and get_word_list("study_lead").pattern.match(text) is not None
    )
    return (
        bool(terms.metric)
        and is_short
        and not (is_name or get_word_list("running_cost").is_in(text))
    )


def names_something(text: str, registry: Registry) -> bool:
    heading = read_heading(text, registry)
    return any((heading.dataset, heading.metric, heading.splits, heading.config, heading.other))


def _strip_generic_words(text: str) -> str:
    kept = _EDGE_ORNAMENTS.sub("", text).split()
    for end in (0, -1):
        while kept and (
            kept[end] in _CONJUNCTION_SIGNS
            or get_word_list("generic").is_all_of(kept[end].strip(",."))
        ):
            kept.pop(end)
    return " ".join(kept)


@lru_cache(maxsize=4096)
def find_datasets(text: str, registry: Registry) -> list[str]:
    """The datasets of the first sentence that names any, whether or not they are registered."""
    subcaption = re.match(rf"\([a-z]\) ({_NAME})", text)
    if subcaption and looks_like_name(subcaption[1]) and _could_be_dataset(subcaption[1], registry):
        return [subcaption[1]]
    for sentence in split_sentences(text)[:4]:
        if found := find_registered_datasets(sentence, registry) or _find_unknown_datasets(
            sentence, registry
        ):
            return found
        opening = _OPENING_NAME.match(sentence)
        if opening and looks_like_name(opening[1]) and _could_be_dataset(opening[1], registry):
            return [opening[1]]
    return []


def find_registered_datasets(text: str, registry: Registry, role: DataRole = "test") -> list[str]:
    """Each with what is glued to it, since "X-C" is another dataset than "X"."""
    names: dict[str, str] = {}
    position = 0
    for name in registry.find_benchmarks(text):
        start = text.find(name, position)
        is_called_data = re.match(f" {_DATA_NOUN}", text[start + len(name) :])
        if start < 0 or (name.islower() and name.isalpha() and not is_called_data):
            continue  # an ordinary word, or part of a path
        suffix = _SUFFIX.match(text, start + len(name))
        position = suffix.end() if suffix else start + len(name)
        if _get_data_role(text, start, start + len(name), registry) == role:
            names.setdefault(normalize_key(text[start:position]), text[start:position])
    # "X 2017" and then "X" are one.
    return [name for key, name in names.items() if not _is_short_for(key, names)]


def _get_data_role(text: str, start: int, end: int, registry: Registry) -> DataRole:
    """The use that `text` makes of the dataset named by `text[start:end]`."""
    before = text[max(0, start - 40) : start]
    benchmark = registry.benchmark(text[start:end])
    is_corpus = benchmark is not None and benchmark.pretraining
    cue = get_pattern("before_training_data").search(before)
    if cue := cue or get_pattern("after_training_data").match(text, end):
        return "pretraining" if cue["pre"] or is_corpus else "training"
    is_tested = re.search(r"(?i)\bon (?:the )?$", before) or re.match(" (?:val|test)", text[end:])
    return "pretraining" if is_corpus and not is_tested else "test"


def count_test_datasets(text: str, registry: Registry) -> Counter[str]:
    """How often `text` names each registered benchmark other than as training data."""
    return Counter(
        text[start:end]
        for start, end in registry.locate_benchmarks(text)
        if _get_data_role(text, start, end, registry) == "test"
    )


def _is_short_for(key: str, keys: Iterable[str]) -> bool:
    return any(re.fullmatch(rf"{re.escape(key)}(?:19|20)\d\d", other) for other in keys)


def _could_be_dataset(name: str, registry: Registry) -> bool:
    return (
        not get_word_list("model_family").is_in(name) and classify_term(name, registry) == "other"
    )


def _find_unknown_datasets(sentence: str, registry: Registry) -> list[str]:
    for match in _ON_NAME.finditer(sentence):
        name, noun = _strip_generic_words(match[1]), match[2]
        is_tested_on = match[0][:2].casefold() == "on" and looks_like_name(name)
        if (
            (noun or is_tested_on)
            and not get_pattern("before_training_data").search(sentence[: match.start(1)])
            and _could_be_dataset(name, registry)
            and re.search(r"[^\W\d]{2}|\d{3}[A-JL-Z]", name)
        ):
            others = _MORE_NAMES.match(sentence, match.end(1))
            more = re.findall(_NAME, strip_citations(others[0])) if others else []
            return [name, *(other for other in more if _could_be_dataset(other, registry))]
    return []


@lru_cache(maxsize=4096)
def metrics_in(text: str, registry: Registry) -> list[str]:
    """Those of the first sentence that names any. "Accuracy (PCK)" names one, the more exact."""
    for index, sentence in enumerate(
        split_sentences(get_word_list("not_a_metric").pattern.sub("", text))
    ):
        opening = "" if index else sentence[:24]
        singular = _PLURAL.sub("", sentence)
        found = _find_sentence_metrics(singular, opening, registry)
        if not found and singular != sentence:
            found = _find_sentence_metrics(sentence, opening, registry)
        if index > 1 and found == ["errors"]:  # so far into a caption, they are mistakes
            continue
        if found := found or _ARROWED.findall(sentence):
            return found
    return []


def _find_sentence_metrics(sentence: str, opening: str, registry: Registry) -> list[str]:
    """Costs such as time count only when they open the text or come with their unit."""
    found: dict[str, str] = {}
    for name in registry.find_metrics(sentence):
        if len(name) < 4 and re.search(rf"\w-{re.escape(name)}\b", sentence):
            continue  # the end of a method's name
        before = sentence[: sentence.find(name)].removesuffix(" ").rpartition(" ")[2]
        if name.isupper() and get_word_list("model_family").is_all_of(before):
            continue
        if before and before in found.values() and before.casefold().startswith("top"):
            found = {key: earlier for key, earlier in found.items() if earlier != before}
            name = f"{before} {name}"
        is_glossed = re.search(rf"{re.escape(name)}s? \(([A-Z][^() ]{{1,12}})\)", sentence)
        if is_glossed and mentions_metric(is_glossed[1], registry) and name.islower():
            name = is_glossed[1]
        has_unit = re.search(rf"{re.escape(name)} \((?:in )?(?:m?s|sec\w*|min\w*)\)", sentence)
        if name in opening or has_unit or not get_word_list("running_cost").is_in(name):
            metric = registry.metric(name)
            found.setdefault(metric.name if metric else name, name)
    exact = [name for name in found.values() if not get_word_list("vague_metric").is_all_of(name)]
    if len(exact) == 1 and " and " not in sentence[: sentence.rfind(exact[0]) + len(exact[0]) + 5]:
        return exact
    vague = get_word_list("vague_metric").pattern.search(sentence)
    return list(found.values()) or ([vague[0]] if vague else [])


@lru_cache(maxsize=4096)
def find_subject(caption: str) -> str:
    """Its opening noun phrase: "Loss weights" in "Table 2: Loss weights for each detector"."""
    text = _ASIDE.sub("", "".join(split_sentences(_LABEL.sub("", to_printed_text(caption)))[:1]))
    if lead := get_word_list("subject_lead").pattern.match(text):
        text = text[lead.end() :]
    end = get_word_list("subject_end").pattern.search(text)
    subject = re.split("[,:]", text[: end.start()] if end else text)[0].strip(" .")
    return subject if subject.count(" ") < _LONGEST_SUBJECT else ""


def ends_in(subject: str, list_name: str) -> bool:
    parts = subject.split()
    return any(get_word_list(list_name).is_all_of(" ".join(parts[-count:])) for count in (1, 2, 3))


def find_splits(text: str, registry: Registry) -> list[str]:
    """The split, if the text names exactly one that was not trained on."""
    names = _SPLIT_PHRASE.findall(text)
    names += re.findall(r"\bon (?:the )?(\w+)[:.]$", text)
    for dataset in find_datasets(text, registry):
        names += re.findall(rf"{re.escape(dataset)} \(?([\w-]+)", text)
    tested = (name for name in names if not name.lower().startswith("train"))
    found = {registry.split(_YEAR.sub("", name)): name for name in tested}
    found.pop(None, None)
    return list(found.values()) if len(found) == 1 else []


def find_models(sentence: str) -> list[str]:
    return [
        word.strip("(),.") for word in sentence.split() if get_word_list("model_family").is_in(word)
    ]


def find_only_model(caption: str) -> str:
    """The "Owl UNet" of "Results of the Owl UNet model on ...", if it names no other model."""
    named = _OF_SYSTEM.search("".join(split_sentences(caption)[:1]))
    is_alone = named and len(find_models(caption)) == 1 == len(find_models(named[1]))
    return named[1] if named and is_alone and looks_like_name(named[1]) else ""


def find_introduced_method(lead_in: str, registry: Registry) -> str:
    """Return the "AbNet with ResNet-50" of "For AbNet with ResNet-50:", or else ""."""
    match = _METHOD_LEAD_IN.fullmatch(lead_in)
    if not match or not looks_like_name(match[2]) or classify_term(match[2], registry) != "other":
        return ""
    is_hardware = get_pattern("hardware").search(match[2])
    return "" if is_hardware or get_word_list("dataset_ending").is_in(match[2]) else match[1]


def find_settings(caption: str) -> dict[str, str]:
    shots = _SHOTS.findall(caption)
    is_only_one = len(shots) == len(re.findall(r"(?i)\bshot\b", caption)) == 1
    return parse_setting_entry(shots[0]) if is_only_one else {}


def shorten_text(text: str, length: int = LONGEST_NAME) -> str:
    text = text.strip(" .:")
    if len(text) <= length:
        return text
    # Look-alike captions differ at their ends.
    start, end = text[: length // 2], text[2 - length // 2 :]
    return f"{start.rpartition(' ')[0] or start} … {end.partition(' ')[2] or end}"
