"""Reads what a table is about from its caption, headings and the text around it."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Protocol

from sota_tracker.registry.config import TRAINING_DATA
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.labels.metric_mentions import SHORT_LINE, find_mentioned_metrics
from sota_tracker.tables.labels.patterns import get_pattern
from sota_tracker.tables.labels.phrases import (
    Heading,
    find_datasets,
    find_registered_datasets,
    find_settings,
    find_splits,
    read_heading,
    shorten_text,
)
from sota_tracker.tables.labels.terms import (
    add_settings,
    looks_like_name,
    read_terms,
)
from sota_tracker.tables.page import Page
from sota_tracker.tables.table import Table
from sota_tracker.tables.values.text import split_sentences, to_printed_text
from sota_tracker.tables.words import get_word_list

_POINTER = re.compile(r"://|^(?:View|See|Download) ")
_LISTING = re.compile(r"[^\s/|(：:]{1,20}(?: ?[/|] ?[^\s/|),]{1,20})+")
_TITLE_WORDS = 4


class Evidence(Protocol):
    """What the rest of the document says about one table's columns."""

    def infer_dataset(self, split: str | None, metric: str) -> str | None: ...

    def infer_task(self, dataset: str, metric: str) -> str | None: ...


@dataclass(slots=True)
class TableContext:
    dataset: str = ""
    dataset_is_named: bool = False  # rather than made up from a caption, title or file name
    mentioned: list[str] = field(default_factory=list)  # every dataset that the caption names
    may_name_dataset: bool = False  # the nearest heading may be an unregistered dataset's name
    training_data: list[str] = field(default_factory=list)  # which may also be the test data
    evidence: Evidence | None = None
    splits: list[str] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)
    metric_guessed: bool = False
    metric_is_stated: bool = False  # by the table's own caption or corner
    config: dict[str, str] = field(default_factory=dict)  # wherever the dataset comes from
    section: str = ""  # headings below the one that names the dataset
    speaks_of_results: bool = False
    is_leaderboard: bool = False
    hints_at_lower: bool = False  # it may be about errors or costs
    spread: str = "stddev"  # what follows ± in a cell
    prose: str = ""  # the caption and the nearest text on each side
    heading: str = ""  # the nearest one


def read_topic(table: Table, page: Page, file_name: str) -> TableContext:
    grid = table.grid
    caption = to_printed_text(table.caption)
    if get_pattern("status_line").match(caption) and not find_datasets(caption, table.registry):
        caption = ""
    intro = (
        []
        if caption
        else [to_printed_text(text) for text in grid.intro if not _is_pointer_line(text)]
    )
    headings = _list_headings(table, page, intro)
    topic = TableContext(
        prose=" ".join([caption, *intro[:1], *map(to_printed_text, table.notes[:2])])
    )
    if not (page.paper and caption):
        topic.heading = to_printed_text("".join(grid.headings[-1:]))
    topic.mentioned = [
        name for name in find_datasets(caption, table.registry) if name != page.own_method
    ]
    topic.speaks_of_results = any(
        map(get_word_list("results").is_in, [caption, *intro[:1], *grid.headings[-3:]])
    )
    topic.is_leaderboard = not page.paper and any(
        map(get_word_list("leaderboard").is_in, grid.headings)
    )
    if not get_word_list("stddev").is_in(topic.prose):
        stated = (name for name in ("stderr", "interval") if get_word_list(name).is_in(topic.prose))
        topic.spread = next(stated, "stddev")
    _find_dataset(topic, headings, intro, page, table.registry)
    topic.may_name_dataset = any(map(_may_name_dataset, headings[:1]))
    if not topic.dataset:
        has_metrics = any(
            read_terms(column.leaf, table.registry).metric for column in table.having("score")
        )
        telling = [
            h
            for h in headings
            if h.other or (has_metrics and _only_suggests_a_metric(h, table.registry))
        ]
        # The lines above a spreadsheet's header change with every export; its name does not.
        topic.dataset = (
            _build_fallback_name("" if grid.is_data_file else caption, telling, page) or file_name
        )
    said = find_mentioned_metrics(
        _strip_own_name(caption, page, table.registry), headings, intro, table
    )
    topic.metrics, topic.metric_is_stated, topic.metric_guessed = said
    # A term that the caption explains for one column, such as "#F.P.", is no metric of the others.
    others = {normalize_key(c.leaf.lstrip("#")) for c in table.columns if c.leaf.startswith("#")}
    topic.metrics = [name for name in topic.metrics if normalize_key(name) not in others]
    topic.hints_at_lower = _hints_at_lower(
        topic, caption or " ".join([*grid.headings[-1:], *intro[:1]]), table.registry
    )
    topic.splits = (
        find_splits(caption, table.registry)
        or _find_heading_splits(headings)
        or find_splits("".join(intro[:1]), table.registry)
    )
    topic.config = find_settings("".join(split_sentences(caption)[:1]))
    for heading in headings[:1]:
        topic.config |= heading.config
    _take_training_data(topic, table)
    _take_corner(topic, table)
    # A paper's comparison with other work often floats into the section after it.
    sections = () if get_word_list("comparison").is_in(caption) else grid.headings[-2:]
    if get_word_list("ablation").is_in(" ".join([*split_sentences(caption)[:1], *sections])):
        topic.config["study"] = "ablation"
    return topic


def _take_training_data(topic: TableContext, table: Table) -> None:
    registry = table.registry
    text = "".join(split_sentences(to_printed_text(table.caption))[:1] or table.grid.headings[-1:])
    pretraining_data = find_registered_datasets(text, registry, "pretraining")
    topic.training_data = find_registered_datasets(text, registry, "training") + pretraining_data
    if len(pretraining_data) == 1:
        topic.config[TRAINING_DATA] = pretraining_data[0]


def _may_name_dataset(heading: Heading) -> bool:
    is_short = 0 < len(heading.other.split()) <= _TITLE_WORDS
    is_about_models = get_pattern("model_heading").search(heading.text)
    is_task = all(map(get_word_list("task_word").is_all_of, heading.other.split()))
    return is_short and not (
        is_about_models or is_task or get_word_list("model_family").is_in(heading.other)
    )


def _is_pointer_line(line: str) -> bool:
    """A short line such as "View results on ..." leads elsewhere."""
    return len(line) <= SHORT_LINE and _POINTER.search(line) is not None


def _hints_at_lower(topic: TableContext, text: str, registry: Registry) -> bool:
    ways = map(registry.direction_of, topic.metrics)
    return "lower" in ways or get_word_list("lower_hint").is_in("".join(split_sentences(text)[:1]))


def _strip_own_name(caption: str, page: Page, registry: Registry) -> str:
    """A method called "Reward-Net" is no reward, though a paper may also propose a metric."""
    own = page.own_method or ""
    is_compound = "-" in own and not registry.metric(own)
    return caption.replace(own, "it") if is_compound else caption


def _take_corner(topic: TableContext, table: Table) -> None:
    """The header above the names may say what the whole table is about."""
    for column in table.having("method")[:1]:
        if get_word_list("config").heads(column.leaf) or get_word_list("weak_method").heads(
            column.leaf
        ):
            return
        corner = read_terms(column.leaf, table.registry)
        add_settings(topic.config, corner.config)
        if corner.metric and not corner.is_loose and not corner.other:
            topic.metrics, topic.metric_guessed = [corner.metric], False
            topic.metric_is_stated = True
        if (
            corner.dataset and not get_word_list("generic").is_in(corner.dataset)
        ) or corner.other in topic.mentioned:
            topic.dataset, topic.dataset_is_named = corner.dataset or corner.other, True


def _list_headings(table: Table, page: Page, intro: list[str]) -> list[Heading]:
    """Innermost first. A paper's tables float away from their sections, so captions alone count."""
    if page.paper and table.caption:
        return []
    texts = [
        t
        for t in reversed(table.grid.headings)
        if t != page.title or _is_only_labels(t, table.registry)
    ]
    headings = [read_heading(text, table.registry) for text in texts]
    if intro and len(intro[0]) <= SHORT_LINE and intro[0] not in texts:
        line = read_heading(intro[0], table.registry)
        is_variant = headings and headings[0].other and line.other.startswith(headings[0].other)
        has_name = any(heading.dataset or _is_name(heading.other) for heading in headings[:1])
        is_title = not has_name and _is_a_title(intro[0], line)
        if line.dataset or line.splits or is_variant or is_title:
            headings.insert(0, line)
    return headings


def _is_a_title(text: str, line: Heading) -> bool:
    """A few words such as "Bird Songs (Finches):" or "BSF", and no sentence."""
    is_label = line.other.istitle() if text.endswith((":", "：")) else looks_like_name(line.other)
    is_prose = get_word_list("sentence_word").is_in(text) or text.endswith(".")
    is_prose = is_prose or any(get_word_list(name).is_in(text) for name in ("date", "model_family"))
    return bool(line.other) and is_label and len(text.split()) <= _TITLE_WORDS and not is_prose


def _is_only_labels(title: str, registry: Registry) -> bool:
    """A title such as "Results on X test" is a heading like any other; a paper's title is not."""
    return not read_heading(title, registry).other


def _find_dataset(
    topic: TableContext, headings: list[Heading], intro: list[str], page: Page, registry: Registry
) -> None:
    topic.dataset_is_named = True
    if topic.mentioned:
        topic.dataset = " and ".join(topic.mentioned[:3])
        return
    for depth, heading in enumerate(headings):
        if heading.dataset:
            topic.dataset = heading.dataset
            below = [h.text for h in reversed(headings[:depth]) if h.other]
            is_edition = f"({heading.other})" in heading.text and not get_word_list(
                "task_word"
            ).is_in(heading.other)
            topic.section = " / ".join([heading.other, *below] if is_edition else below)
            return
    in_title = registry.find_benchmarks(page.title)[:1]
    in_intro = next(filter(None, (find_datasets(text, registry) for text in intro[:3])), [])
    beyond_splits = list(dropwhile(lambda heading: heading.splits and not heading.other, headings))
    nearest = next((heading.other for heading in beyond_splits[:1]), "")
    if page.own_method and nearest.startswith(page.own_method):
        nearest = ""
    if in_title and normalize_key(in_title[0]) in normalize_key("".join(in_intro[:1])):
        topic.dataset = in_intro[0]
    elif in_title:
        topic.dataset = in_title[0]
    elif len(in_intro) == 1 and (
        normalize_key(in_intro[0]) in normalize_key(nearest) or not _is_name(nearest)
    ):
        topic.dataset = in_intro[0]
    elif _is_name(nearest):
        topic.dataset = nearest
    else:
        topic.dataset_is_named = False
    if (
        nearest
        and not in_title
        and topic.dataset_is_named
        and beyond_splits[0].text != topic.dataset
    ):
        topic.section = beyond_splits[0].text


def _is_name(heading: str) -> bool:
    is_short = len(heading.split()) <= 4
    return (
        is_short and looks_like_name(heading) and not get_word_list("model_family").is_in(heading)
    )


def _build_fallback_name(caption: str, headings: list[Heading], page: Page) -> str:
    """Words that keep the table's scores apart from those of the page's other tables."""
    texts = [*split_sentences(caption)[:1], *(heading.text for heading in headings), page.title]
    # A date changes with every update, and the board must not change with it.
    undated = [
        " ".join(get_pattern("date").sub("", text).split()).strip(" ,;:-–—|")
        for text in texts
        if not get_pattern("status_line").match(text)
    ]
    specific = (text for text in undated if not _is_generic(text))
    return shorten_text(next(specific, "") or next(filter(None, undated), ""))


def _is_generic(text: str) -> bool:
    """Return whether `text` has only words such as "Results" or "Leaderboard"."""
    return all(get_word_list("generic").is_all_of(word.strip(".,:()")) for word in text.split())


def _only_suggests_a_metric(heading: Heading, registry: Registry) -> bool:
    """Over columns that name their own, "Stability" is what they were measured on."""
    return read_terms(heading.metric, registry).is_loose


def _find_heading_splits(headings: list[Heading]) -> list[str]:
    return [split for heading in reversed(headings[:2]) for split in heading.splits]


def find_stated_order(topic: TableContext, count: int, registry: Registry) -> list[str]:
    """The names of a cell's parts, from words such as "EM / F1" around the table."""
    for listing in _LISTING.findall(topic.prose):
        names = [name.strip(' ."“”') for name in re.split("[/|]", listing)]
        if any(name.islower() and get_word_list("time_unit").is_all_of(name) for name in names):
            continue  # "ms/token" is a unit
        if len(names) == count and "" not in names and not all(name.isdigit() for name in names):
            return names
    for listing in _LISTING.findall(topic.heading):
        names = [name.strip() for name in re.split("[/|]", listing)]
        if len(names) == count and all(map(registry.metric, names)):
            return names
    return topic.metrics if len(topic.metrics) == count else []
