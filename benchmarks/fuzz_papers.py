"""Fuzzes the PDF and LaTeX parsers with mutations of real documents.

    python benchmarks/fuzz_papers.py --runs 2000 DIRECTORY...

A run fails if it raises anything but `UnreadableError`, gives a ragged grid, or is slow. PDFs are
mutated both as bytes and as the words and rules of a page, since PDFium rejects most byte changes.
"""

import argparse
import random
import re
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pypdfium2

from sota_tracker.errors import UnreadableError
from sota_tracker.tables.parse.latex.document import parse_latex
from sota_tracker.tables.parse.paper import PaperTable
from sota_tracker.tables.parse.pdf.caption_matching import caption_tables, detect_tables
from sota_tracker.tables.parse.pdf.content import extract_content
from sota_tracker.tables.parse.pdf.document import parse_pdf
from sota_tracker.tables.parse.pdf.front_matter import read_front_matter
from sota_tracker.tables.parse.pdf.geometry import PageContent, Rule

type Target = Callable[[random.Random], list[PaperTable]]

MAX_CPU_SECONDS = 10
LATEX_PIECES = re.findall(
    r"\S+",
    r"""{ } & \\ $ % # #1 ^ _ [ ] * \ \def \let \newcommand \newenvironment \input \begin \end \fi
    \else \iffalse \multicolumn{99} \multirow{-9} \begin{tabular} \end{tabular} \caption \cite
    \def\a{\a\a}\a \verb| \endhead \SetCell[r=3,c=3] @{.} \bibitem \subfloat \' \gls \url{""",
)


def fuzz_latex(source: str, generator: random.Random) -> list[PaperTable]:
    pieces = re.findall(r"\\[a-zA-Z]+|\w+|\W", source)
    for _ in range(generator.randint(1, 30)):
        index, other = generator.randrange(len(pieces) + 1), generator.randrange(len(pieces) + 1)
        repeated = [generator.choice(LATEX_PIECES)] * generator.choice([1, 1, 1, 5, 2000])
        replacement = generator.choice([[], repeated, pieces[other : other + 20]])
        pieces[index : index + generator.randint(0, 3)] = replacement
    return parse_latex("".join(pieces), "main.tex", "main.tex").tables


def fuzz_pdf_bytes(content: bytes, generator: random.Random) -> list[PaperTable]:
    mutated = bytearray(content)
    for _ in range(generator.randint(1, 200)):
        mutated[generator.randrange(len(mutated))] = generator.randrange(256)
    return parse_pdf(bytes(mutated), "paper.pdf").tables


def fuzz_page(page: PageContent, generator: random.Random) -> list[PaperTable]:
    rate, spread = generator.choice([0.01, 0.1, 0.6]), generator.choice([2, 10, 80])
    words = []
    for word in page.words:
        if generator.random() < rate:
            dx, dy = generator.gauss(0, spread), generator.gauss(0, spread)
            word = replace(
                word, left=word.left + dx, right=word.right + dx, top=word.top + dy,
                bottom=word.bottom + dy, baseline=word.baseline + dy,
                size=word.size * generator.choice([0.6, 1, 1, 3]),
                angle=generator.choice([0, 0, 0, 45, 90, 270]),
                text=generator.choice([word.text, "Table 1:", "(a)", "1.5", "±", "\u200b"]),
            )  # fmt: skip
        words += [word] * (generator.choice([0, 2]) if generator.random() < rate else 1)
    rules = [
        Rule(
            rule.position + generator.gauss(0, spread) * (generator.random() < rate),
            rule.start,
            rule.end,
        )
        for rule in page.horizontal_rules
    ]
    read_front_matter(words, "")
    return caption_tables(list(detect_tables(PageContent(words, rules, page.vertical_rules), 1)))


def iter_targets(path: Path) -> Iterator[tuple[str, Target]]:
    if path.suffix == ".tex" and "tabular" in (source := path.read_text(errors="replace")):
        yield "latex", partial(fuzz_latex, source[-20_000:])
    elif path.suffix == ".pdf":
        yield "bytes", partial(fuzz_pdf_bytes, path.read_bytes())
        for page in pypdfium2.PdfDocument(path):
            if re.search(r"\nTable \d", (text_page := page.get_textpage()).get_text_range()):
                yield "pages", partial(fuzz_page, extract_content(page, text_page))


def run_once(targets: list[Target], seed: int) -> str:
    generator, start = random.Random(seed), time.process_time()
    try:
        tables = generator.choice(targets)(generator)
        assert all(len({len(row) for row in table.grid.rows}) == 1 for table in tables)
        outcome = "read"
    except UnreadableError:
        outcome = "refused"
    except Exception:
        print(f"seed {seed}:", *traceback.format_exc().splitlines()[-4:], sep="\n")
        return "failed"
    if time.process_time() - start > MAX_CPU_SECONDS:
        print(f"seed {seed}: over {MAX_CPU_SECONDS} CPU seconds")
        return "failed"
    return outcome


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=1000, help="for LaTeX and for pages")
    parser.add_argument("--seed", type=int, default=0, help="of the first run")
    arguments = parser.parse_args()
    by_kind: dict[str, list[Target]] = {}
    for file in sorted(file for each in arguments.directories for file in each.rglob("*")):
        for kind, target in iter_targets(file):
            by_kind.setdefault(kind, []).append(target)
    failure_count = 0
    for kind, targets in by_kind.items():
        seeds = range(
            arguments.seed, arguments.seed + arguments.runs // (10 if kind == "bytes" else 1)
        )
        outcomes = Counter(run_once(targets, seed) for seed in seeds)
        print(kind, dict(outcomes), flush=True)
        failure_count += outcomes["failed"]
    sys.exit(bool(failure_count))
