"""Infers a column's benchmark and task from the rest of its document.

The evidence is searched from the nearest to the furthest. A benchmark is a candidate only if its
schema accounts for every label of the column, and the search stops at the first ambiguity.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from sota_tracker.records import Document
from sota_tracker.registry.names import normalize_key
from sota_tracker.tables.labels.patterns import get_pattern
from sota_tracker.tables.labels.phrases import count_test_datasets
from sota_tracker.tables.labels.table_context import TableContext
from sota_tracker.tables.labels.terms import read_terms
from sota_tracker.tables.page import Page
from sota_tracker.tables.table import Table
from sota_tracker.tables.values.text import split_sentences, to_printed_text
from sota_tracker.tables.words import get_word_list

_MAX_TEXT_LENGTH = 300_000
_ABSTRACT_LENGTH = 3_000  # characters at the start of a paper
_MAX_CANDIDATES = 50
_DOMINANCE = 3  # how many times as often the text must mention one candidate as the next
_PROPER_NAME = re.compile(r"\b(?:on|to) (?:the )?[A-Z]")  # it may be an unregistered dataset
_TABLE_NUMBER = re.compile(r"(?i:table|tab\.) ?([A-Z]?\d+|[IVX]+)\b")


def attach_document_evidence(
    tables: Sequence[tuple[Table, TableContext]], page: Page, document: Document
) -> None:
    index = _DocumentIndex(tables, page, document)
    for table, context in tables:
        if not table.grid.is_data_file:
            context.evidence = _TableEvidence(table, context, index)


class _DocumentIndex:
    """What the whole document mentions. Each part is computed on first use."""

    def __init__(
        self, tables: Sequence[tuple[Table, TableContext]], page: Page, document: Document
    ) -> None:
        self.page, self.registry = page, document.registry
        self._tables = tables
        self.path_words = re.sub(r"[^\w+-]|_", " ", " ".join(document.path.parts[-3:]))

    @cached_property
    def text(self) -> str:
        return " ".join(self.page.read_text()[:_MAX_TEXT_LENGTH].split())

    @cached_property
    def mentions(self) -> Counter[str]:
        text = self.text[:_ABSTRACT_LENGTH] if self.page.paper else self.text
        return count_test_datasets(text, self.registry)

    @cached_property
    def references(self) -> dict[str, str]:
        """By table number, the sentences that refer to the table."""
        found: dict[str, list[str]] = {}
        for match in _TABLE_NUMBER.finditer(self.text):
            before = self.text[max(0, match.start() - 200) : match.start()].rpartition(". ")[2]
            after = self.text[match.end() : match.end() + 200].partition(". ")[0]
            if not after.startswith((":", ".")) and not _TABLE_NUMBER.search(before + after):
                found.setdefault(match[1], []).append(f"{before} {after}.")
        return {number: " ".join(texts[:10]) for number, texts in found.items()}

    @cached_property
    def datasets_by_metric(self) -> dict[str, Counter[str]]:
        """The datasets, registered or not, that tables name for each metric."""
        found: dict[str, Counter[str]] = {}
        for table, context in self._tables:
            for column in table.having("score"):
                terms = [read_terms(level, self.registry) for level in column.levels]
                names = [each.dataset for each in terms if each.dataset] or context.mentioned
                if not names and context.dataset_is_named and not _names_method(table, context):
                    names = [context.dataset]
                for metric in [each.metric for each in terms if each.metric] or context.metrics:
                    found.setdefault(self.get_metric_key(metric), Counter()).update(names)
        return found

    def get_metric_key(self, name: str) -> str:
        metric = self.registry.metric(name)
        return metric.name if metric else normalize_key(name)

    def count_phrase(self, phrase: str) -> int:
        return self._lowercase_text.count(phrase.lower())

    @cached_property
    def _lowercase_text(self) -> str:
        return self.text.lower()


class _TableEvidence:
    def __init__(self, table: Table, context: TableContext, index: _DocumentIndex) -> None:
        self._table, self._context, self._index = table, context, index
        self._registry = index.registry
        self._tasks: dict[tuple[str, str], str | None] = {}

    def infer_dataset(self, split: str | None, metric: str) -> str | None:
        """The benchmark of a column whose table names none, or several."""

        def fits(name: str) -> bool:
            return self._registry.fits_benchmark(name, split, metric)

        if len(mentioned := self._context.mentioned) > 1:
            fitting = list(filter(fits, mentioned))
            return fitting[0] if len(fitting) == 1 and self._has_column_for_each else None
        if not self._is_open_to_inference:
            return None
        for names in self._nearby_mentions:
            if candidates := self._group_candidates(names, fits):
                return candidates[0][0] if len(candidates) == 1 else None
        if self._index.page.paper and not self._compares_with_other_work:
            return None  # an analysis often runs on a part of the data
        tabulated = self._index.datasets_by_metric.get(
            self._index.get_metric_key(metric), Counter()
        )
        if not all(map(self._registry.benchmark, tabulated)):
            return None
        if candidates := self._group_candidates(tabulated, fits):
            return candidates[0][0] if len(candidates) == 1 else None
        for text in (self._index.page.title, self._index.path_words):
            names = Counter(self._registry.find_benchmarks(text))
            if candidates := self._group_candidates(names, fits):
                return candidates[0][0] if len(candidates) == 1 else None
        return self._find_dominant(fits)

    @cached_property
    def _has_column_for_each(self) -> bool:
        """Whether each dataset of the caption has a metric among the headers."""
        registry = self._registry
        metrics = {read_terms(c.leaf, registry).metric for c in self._table.having("score")}
        return all(
            any(registry.fits_benchmark(name, None, metric) for metric in metrics)
            for name in self._context.mentioned
        )

    def _find_dominant(self, fits: Callable[[str], bool]) -> str | None:
        candidates = [*self._group_candidates(self._index.mentions, fits), ("", 0), ("", 0)]
        (name, count), (_, next_count) = candidates[:2]
        minimum = 1 if self._index.page.paper else 2
        return name if count >= max(minimum, _DOMINANCE * next_count) else None

    def _group_candidates(
        self, names: Counter[str], fits: Callable[[str], bool]
    ) -> list[tuple[str, int]]:
        """The fitting datasets under their registered names, the most often mentioned first."""
        counts: Counter[str] = Counter()
        for name, count in names.most_common(_MAX_CANDIDATES):
            dataset = self._registry.get_dataset_name(name)
            if dataset and fits(dataset):
                counts[dataset] += count
        return counts.most_common()

    @cached_property
    def _is_open_to_inference(self) -> bool:
        context, grid = self._context, self._table.grid
        caption = to_printed_text(self._table.caption)
        if context.dataset_is_named and not _names_method(self._table, context):
            return False
        nearest = "".join(split_sentences(caption)[:1]) or " ".join(grid.headings[-1:])
        if get_pattern("other_test_data").search(nearest):
            return False
        if context.training_data:
            return True
        if self._index.page.paper:
            is_ablation = "study" in context.config or get_word_list("ablation").is_in(caption)
            return not is_ablation and not _PROPER_NAME.search(nearest)
        return not context.may_name_dataset or _names_method(self._table, context)

    @property
    def _compares_with_other_work(self) -> bool:
        return get_pattern("other_work").search(self._context.prose) is not None

    @cached_property
    def _nearby_mentions(self) -> list[Counter[str]]:
        grid = self._table.grid
        number = _TABLE_NUMBER.match(to_printed_text(self._table.caption))
        texts = [
            " ".join(map(to_printed_text, (*grid.intro, *grid.notes[:3]))),
            self._index.references.get(number[1], "") if number else "",
            *map(to_printed_text, reversed(grid.headings)),
        ]
        mentions = [count_test_datasets(text, self._registry) for text in texts]
        return [*mentions, Counter(self._context.training_data)]

    def infer_task(self, dataset: str, metric: str) -> str | None:
        """The task, if several of `dataset` are scored by `metric` and it is not the main one."""
        if (dataset, metric) not in self._tasks:
            self._tasks[dataset, metric] = self._registry.select_task(
                dataset, metric, self._iterate_task_texts(), self._index.count_phrase
            )
        return self._tasks[dataset, metric]

    def _iterate_task_texts(self) -> Iterator[str]:
        grid = self._table.grid
        yield "".join(split_sentences(to_printed_text(self._table.caption))[:1])
        if not (self._index.page.paper and self._table.caption):
            yield from map(to_printed_text, reversed(grid.headings))
            yield from map(to_printed_text, grid.intro[:1])
        yield self._index.page.title
        yield self._index.path_words


def _names_method(table: Table, context: TableContext) -> bool:
    """Whether the heading that stands in for the dataset begins the name of one of the rows."""
    if context.mentioned or table.registry.benchmark(context.dataset):
        return False
    key = normalize_key(context.dataset)
    names: Iterable[str] = (text for column in table.having("method") for text in column.sample)
    is_dataset = get_word_list("dataset_ending").is_in(context.dataset)
    return len(key) > 2 and not is_dataset and any(normalize_key(n).startswith(key) for n in names)
