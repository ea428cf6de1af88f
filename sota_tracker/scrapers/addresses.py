"""Turns the address that people share into that of the document which holds the tables."""

import re

_ARXIV_ID = (
    r"(?P<id>\d{2}(?:0[1-9]|1[0-2])\.\d{4,5}(?:v\d+)?|[a-z-]+(?:\.[A-Z]{2})?/\d{7}(?:v\d+)?)"
)
_NAME = r"[\w.-]+"
_GITHUB = rf"(?:www\.)?github\.com/(?!(?:orgs|topics|users)/)(?P<repo>{_NAME}/{_NAME}?)"
_HUB = r"(?:www\.)?(?:huggingface\.co|hf\.co)"
_HUB_SECTIONS = "api|blog|collections|datasets|docs|learn|models|organizations|papers|spaces|tasks"
_RAW = "https://raw.githubusercontent.com"
_ARXIV_HTML = re.compile(rf"/html/(?={_ARXIV_ID}$)")

# Keys of a link's context. A document whose URL changes with each release is tracked under
# STABLE_URL. One with KEEP_WHEN_UNLINKED keeps its results after its index drops it.
RELEASE_VERSION = "release_version"
STABLE_URL = "stable_url"
KEEP_WHEN_UNLINKED = "keep_when_unlinked"

_REWRITES = [
    (re.compile(rf"(?:https?://)?{pattern}/?(?:[?#].*)?", re.IGNORECASE), readable)
    for pattern, readable in (
        (rf"(?:arxiv: ?)?{_ARXIV_ID}", "https://arxiv.org/html/{id}"),
        (
            rf"(?:www\.|export\.)?arxiv\.org/(?:abs|pdf)/{_ARXIV_ID}(?:\.pdf)?",
            "https://arxiv.org/html/{id}",
        ),
        (rf"{_HUB}/papers/{_ARXIV_ID}", "https://arxiv.org/html/{id}"),
        (rf"{_GITHUB}(?:\.git)?", _RAW + "/{repo}/HEAD/README.md"),
        (rf"{_GITHUB}/(?:blob|raw)/(?P<path>[^?#]+?)", _RAW + "/{repo}/{path}"),
        (rf"{_GITHUB}/tree/(?P<path>[^?#]+?)", _RAW + "/{repo}/{path}/README.md"),
        (
            rf"{_HUB}/(?P<repo>(?:datasets/|spaces/)?{_NAME}/{_NAME})/blob/(?P<path>[^?#]+?)",
            "https://huggingface.co/{repo}/resolve/{path}",
        ),
        (
            rf"{_HUB}/(?!(?:{_HUB_SECTIONS})/)(?P<repo>{_NAME}/{_NAME})(?:/tree/main)?",
            "https://huggingface.co/{repo}/resolve/main/README.md",
        ),
    )
]


def to_readable_url(text: str) -> str | None:
    """Where to read an arXiv paper, a GitHub repository or file, or a Hugging Face model.

    None means that `text` is none of these, and should be used as it is.
    """
    for pattern, readable in _REWRITES:
        if match := pattern.fullmatch(text.strip()):
            return readable.format_map(match.groupdict())
    return None


def get_fallback_url(url: str) -> str | None:
    """Return the PDF of the arXiv paper whose HTML version is at `url`, else None."""
    pdf_url, count = _ARXIV_HTML.subn("/pdf/", url)
    return pdf_url if count else None
