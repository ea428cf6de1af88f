"""Parses a LaTeX document or fragment."""

import re
from collections.abc import Iterator, Sequence

from sota_tracker.tables.parse.citations.authors import find_author_names
from sota_tracker.tables.parse.citations.bibtex import parse_entry, split_entries
from sota_tracker.tables.parse.citations.reference import Reference, parse_reference
from sota_tracker.tables.parse.latex.bundle import get_bbl_name, unpack_project
from sota_tracker.tables.parse.latex.expander import Expander
from sota_tracker.tables.parse.latex.floats import TableCollector
from sota_tracker.tables.parse.latex.text import (
    TextRenderer,
    finish_text,
    render_line,
    render_source,
)
from sota_tracker.tables.parse.latex.tokens import Token
from sota_tracker.tables.parse.latex.tree import (
    Group,
    Node,
    NodeCursor,
    build_tree,
    get_source_text,
    iter_nodes,
)
from sota_tracker.tables.parse.paper import PaperTable, ParsedPaper
from sota_tracker.tables.values.text import to_printed_text

_CITED_KEYS = re.compile(r"⟦\[([^⟧]*)\]⟧")


def parse_latex(bundle: str, name: str, url: str) -> ParsedPaper:
    """`bundle` is the text of the file `name`, alone or packed with the files that it includes."""
    source, files = unpack_project(bundle)
    expander = Expander(files.get, url)
    nodes = build_tree(expander.expand(source, name), url)
    paper = ParsedPaper(tables=TableCollector(url).collect_tables(nodes))
    _read_front_matter(nodes, paper)
    keys = _find_cited_keys(paper.tables)
    if keys and (bbl := files.get(get_bbl_name(name))):
        nodes += build_tree(expander.expand(bbl, get_bbl_name(name)), url)
    paper.references = dict(_parse_bibitems(nodes, keys)) | {
        key: parse_entry(entry, render_source)
        for bibliography in expander.bibliographies
        for key, entry in split_entries(bibliography)
        if key in keys
    }
    paper.warnings = expander.warnings
    return paper


def _find_cited_keys(tables: Sequence[PaperTable]) -> set[str]:
    texts = (cell.text for table in tables for row in table.grid.rows for cell in row)
    return {key for text in texts for keys in _CITED_KEYS.findall(text) for key in keys.split(", ")}


def _read_front_matter(nodes: list[Node], paper: ParsedPaper) -> None:
    names: list[str] = []
    groups = [node for node in iter_nodes(nodes) if isinstance(node, Group)]
    for siblings in [nodes, *(group.children for group in groups)]:
        cursor = NodeCursor(siblings)
        for node in cursor:
            if node.text in (r"\title", r"\icmltitle") and not paper.title:
                paper.title = to_printed_text(render_line(cursor.read_arguments("om")[1]))[:300]
            elif node.text in (r"\author", r"\icmlauthor"):
                names += _parse_authors(cursor.read_arguments("om")[1])
    paper.authors = tuple(dict.fromkeys(names))
    abstract = next((group.children for group in groups if group.name == "abstract"), [])
    paper.abstract = to_printed_text(render_line(abstract))


def _parse_authors(nodes: list[Node]) -> Iterator[str]:
    """Each block holds lines of names, and then their affiliations."""
    for block in _split_nodes(nodes, (r"\and", r"\And", r"\AND")):
        text = TextRenderer().render([_separate_name(node) for node in block])
        for line in finish_text(text).split("\n"):
            if not (names := find_author_names(line)):
                break
            yield from names


def _separate_name(node: Node) -> Node:
    is_space = not isinstance(node, Group) and node.text in (r"\quad", r"\qquad")
    return Token(",", node.file, node.line) if is_space else node


def _parse_bibitems(nodes: list[Node], keys: set[str]) -> Iterator[tuple[str, Reference]]:
    for group in iter_nodes(nodes):
        if isinstance(group, Group) and group.name == "thebibliography":
            for item in _split_nodes(group.children, (r"\bibitem",))[1:]:
                cursor = NodeCursor(item)
                if (key := get_source_text(cursor.read_arguments("om")[1])) in keys:
                    body = list(cursor)
                    blocks = [
                        to_printed_text(render_line(b)) for b in _split_nodes(body, (r"\newblock",))
                    ]
                    links = re.findall(r"https?://[^\s\\]+", get_source_text(body))
                    yield key, parse_reference(blocks, links)


def _split_nodes(nodes: list[Node], separators: tuple[str, ...]) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if node.text in separators:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts
