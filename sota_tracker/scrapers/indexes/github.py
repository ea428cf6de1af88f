"""A repository's files, from GitHub's `git/trees` API."""

import re
from pathlib import PurePosixPath
from urllib.parse import quote

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document, Link, Reading
from sota_tracker.scrapers.definitions import is_included
from sota_tracker.scrapers.format_detection import PAPER_SUFFIXES, READABLE_SUFFIXES

_TREE = re.compile(r"(?P<api>.+)/repos/(?P<repo>[^/]+/[^/]+)/git/trees/(?P<ref>[^?]+)(?P<query>.*)")


def scrape_github_tree(document: Document) -> Reading | None:
    address = _TREE.fullmatch(document.url)
    if not address or not isinstance(document.data, dict) or "tree" not in document.data:
        return None
    ref, _, folder = address["ref"].replace("%3A", ":").partition(":")  # "main:results" is a tree
    context = {"ref": ref, "folder": folder, **document.context}
    trees = f"{address['api']}/repos/{address['repo']}/git/trees"
    recursive = "recursive=" in address["query"]
    if document.data.get("truncated"):
        if not recursive:
            raise UnreadableError(
                f"{document.url} lists only part of a very large folder. "
                "Add the repository's archive instead."
            )
        # GitHub's remedy: list this level alone, and then each folder in it.
        return Reading(links=[Link(f"{trees}/{address['ref']}", "item", context)])
    reading = Reading()
    for entry in document.data["tree"]:
        path = PurePosixPath(context["folder"], entry["path"])
        is_readable = path.suffix.lower() in READABLE_SUFFIXES - PAPER_SUFFIXES
        if entry["type"] == "tree" and not recursive:
            subtree = f"{trees}/{entry['sha']}?recursive=1"
            reading.links.append(Link(subtree, "item", context | {"folder": str(path)}))
        elif (
            entry["type"] == "blob" and is_readable and is_included(str(path), document.definition)
        ):
            reading.links.append(Link(_build_file_url(address, context["ref"], path), "item"))
    return reading


def _build_file_url(address: re.Match[str], ref: str, path: PurePosixPath) -> str:
    repo, file = address["repo"], quote(str(path))
    if address["api"] == "https://api.github.com":  # raw files cost none of the API's small quota
        return f"https://raw.githubusercontent.com/{repo}/{ref}/{file}"
    return f"{address['api']}/repos/{repo}/contents/{file}?ref={ref}"
