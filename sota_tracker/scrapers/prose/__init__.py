"""Articles: the few sentences that name a system, a metric and a value. Rules only."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from sota_tracker.records import Claim, Document, Entrant, Fact, Measure, Reading
from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.prose.facts import find_facts
from sota_tracker.scrapers.prose.mentions import find_known_benchmarks
from sota_tracker.scrapers.prose.sentences import Statement, parse_statements
from sota_tracker.scrapers.prose.words import compile_pattern
from sota_tracker.tables.parse.markup import get_visible_text
from sota_tracker.tables.values.text import to_plain_text

LONGEST_SENTENCE = 600
LONGEST_ARTICLE = 300_000  # characters; what follows is not read

_PARAGRAPH_BREAK = "\ue000"  # a private character, as a newline in a text node is only a space
_NOT_ARTICLE = ["nav", "footer", "aside", "form", "pre", "table", "head"]
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\bvs\.)(?<!\bal\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bapprox\.)(?<!\b[A-Z]\.)"
    r"[”\"]?\s+"
)
_COINED_NAME = re.compile(r"\b[A-Z][a-z]*[A-Z][\w-]*\w")


def read_prose(tree: LexborHTMLParser, document: Document) -> Reading:
    title, paragraphs = _extract_article(tree)
    subject = _find_subject(title, paragraphs, document.registry)
    claims: dict[tuple[str, Measure, float], Claim] = {}
    facts: dict[tuple[str, str], Fact] = {}
    for number, paragraph in enumerate(paragraphs, 1):
        said = [
            (place, sentence, list(parse_statements(_normalize_text(sentence), document.registry)))
            for place, sentence in enumerate(_SENTENCE_END.split(paragraph), 1)
            if len(sentence) <= LONGEST_SENTENCE
        ]
        if not subject and not any(found for *_, found in said):
            continue
        dataset = subject or title or document.path.stem
        for place, sentence, found in said:
            dataset = _find_only_benchmark(_normalize_text(sentence), document.registry) or dataset
            for statement in found:
                claim = _build_claim(
                    statement, dataset, sentence, f"paragraph {number}, sentence {place}"
                )
                claims.setdefault((statement.system, claim.measure, claim.value), claim)
            for fact in find_facts(sentence, dataset) if subject and subject in dataset else ():
                facts.setdefault((fact.dataset, fact.kind), fact)
    return Reading(claims=list(claims.values()), facts=list(facts.values()), title=title or None)


def _normalize_text(text: str) -> str:
    return text.replace("‐", "-").replace("‑", "-")


def _build_claim(statement: Statement, dataset: str, sentence: str, locator: str) -> Claim:
    digits = re.split(r"[ %p]", statement.value_text)[0]
    measure = Measure(
        metric=statement.metric,
        metric_text=statement.metric,
        dataset=statement.benchmark or dataset,
        split=statement.split,
        unit=None if digits == statement.value_text else "percent",
    )
    return Claim(
        measure=measure,
        entrant=Entrant(
            method=statement.system, method_text=statement.system, provenance="secondary"
        ),
        value=float(digits),
        value_text=statement.value_text,
        decimals=len(digits.partition(".")[2]),
        locator=locator,
        approximate=True,
        sentence=sentence,
    )


def _extract_article(tree: LexborHTMLParser) -> tuple[str, list[str]]:
    """The page's headline, and its running text without menus and code."""
    heading = tree.css_first("h1") or tree.css_first("title")
    title = to_plain_text(get_visible_text(heading)) if heading else ""
    tree = tree.clone()
    tree.strip_tags(_NOT_ARTICLE)
    for node in tree.css("h1, h2"):
        node.insert_after(_PARAGRAPH_BREAK)
    text = get_visible_text(tree.body)[:LONGEST_ARTICLE] if tree.body else ""
    lines = text.replace("⟦", "(").replace("⟧", ")").replace(_PARAGRAPH_BREAK, "\n").split("\n")
    return title, list(filter(None, map(to_plain_text, lines)))


def _find_subject(title: str, paragraphs: list[str], registry: Registry) -> str | None:
    """The benchmark that the article is about, for sentences that name none."""
    opening = " ".join([title, *paragraphs[:3]])[:2000]
    leading = (
        _find_only_benchmark(_normalize_text(text), registry) for text in (title, *paragraphs[:3])
    )
    return next(filter(None, leading), None) or next(_find_called_benchmarks(opening), None)


def _find_only_benchmark(text: str, registry: Registry) -> str | None:
    named = {
        mention.text for mention in find_known_benchmarks(text[: 3 * LONGEST_SENTENCE], registry)
    }
    return named.pop() if len(named) == 1 else None


def _find_called_benchmarks(text: str) -> Iterator[str]:
    called = compile_pattern(r"(?: \d{4})?(?:,? (?:is )?an? (?:[\w-]+ ){0,3}| )<benchmark_nouns>")
    return (name[0] for name in _COINED_NAME.finditer(text) if called.match(text, name.end()))
