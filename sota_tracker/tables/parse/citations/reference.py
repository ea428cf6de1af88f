"""One entry of a bibliography, parsed from its printed text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

MAX_REFERENCE_LENGTH = 4_000
ARXIV_ID = r"(?<![\d.])(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})(?!\d)"

_ARXIV_MENTION = re.compile(rf"(?i)(?:arxiv|abs/)[^\d]{{0,24}}{ARXIV_ID}")
_DOI = re.compile(r"\b10\.\d{4,9}/[!-~]+[^\W_](?=[.,;)]*(?:\s|$))", re.ASCII)
_URL = re.compile(r"https?://[\w.-]+\.\w+/[^\s{}]*[\w/](?=[.,;)]*\s*$|[.,] [A-Z\d])")
_YEAR = re.compile(r"(?<![\w/–:-])(?<!\d\.)((?:19[4-9]|20[0-4])\d)([a-z]?)(?![\w/–-]|\.\d)")
_YEAR_BLOCK = re.compile(r"\(?(?:19|20)\d\d[a-z]?\)?[.,]?")
_TRAILING_YEAR = re.compile(r"[,. ]*(?:[A-Z][a-z]+\.? )??\(?\b(?:19|20)\d\d[a-z]?\)?[.,]?$")
_TITLE_YEAR = re.compile(r", (?:[A-Z][a-z]+\.? )?(?:19|20)\d\d[a-z]?$")
_QUOTED_TITLE = re.compile(r"[“\"]([^”\"]{8,})[”\"]")
_AFTER_AUTHORS = re.compile(r"(?:(?<=[A-Z]\.)|(?<=et al\.)): |(?<=\d\d\))\.? |(?<=\d[a-z]\))\.? ")
_INVERTED_AUTHORS = re.compile(
    r"(?:[^\W\d][^,.;]{1,40}, (?:-?[A-ZÀ-Þ]\.[ -]?){1,4}[,;]? ?(?:and |& )?)+(?:et al\. )?"
)
_SENTENCE_END = re.compile(
    r"(?<![ .-][A-ZÀ-Þ])(?<!^[A-ZÀ-Þ])(?<! vs)\.\s+|(?<=[?!])\s+(?=[A-Z]|arXiv)"
)
_AUTHOR_SEPARATOR = re.compile(r"[,;]? and |[,;]? & |[,;] ")
_INITIALS = re.compile(r"(?:-?[A-ZÀ-Þ]\.?[ -]?){1,4}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Reference:
    title: str | None = None
    authors: tuple[str, ...] = ()  # given names first
    year: int | None = None
    year_suffix: str = ""  # the "b" of "2020b"
    arxiv_id: str | None = None
    link: str | None = None  # a DOI or another URL

    @property
    def url(self) -> str | None:
        return f"https://arxiv.org/abs/{self.arxiv_id}" if self.arxiv_id else self.link

    @property
    def published(self) -> date | None:
        """The month of the first arXiv version, else the first day of the year."""
        if self.arxiv_id:
            return date(2000 + int(self.arxiv_id[:2]), int(self.arxiv_id[2:4]), 1)
        return date(self.year, 1, 1) if self.year else None


def parse_reference(blocks: Sequence[str], links: Sequence[str] = ()) -> Reference:
    """`blocks` is the whole entry as one string, or its parts as BibTeX's \\newblock divides it."""
    parts = [part for block in blocks if (part := " ".join(block[:MAX_REFERENCE_LENGTH].split()))]
    text = " ".join(parts)
    if len(parts) < 2 or _QUOTED_TITLE.search(parts[0]):
        parts = _split_blocks(text)
    author_text, *others = parts or [""]
    others = [part for part in others if not _YEAR_BLOCK.fullmatch(part)]
    title = _TITLE_YEAR.sub("", others[0].strip(' .,“”"')) if others else ""
    after_title = text.partition(title)[2] if title else ""
    years = _YEAR.findall(text.removesuffix(after_title).removesuffix(title))[:1]
    year, suffix = (years or _YEAR.findall(after_title) or [("", "")])[-1]
    return Reference(
        title=title if len(title) > 3 and not title.startswith(("http", "arXiv")) else None,
        authors=split_authors(_TRAILING_YEAR.sub("", author_text)),
        year=int(year) if year else None,
        year_suffix=suffix,
        arxiv_id=find_arxiv_id(" ".join([text, *links])),
        link=find_link(" ".join([text, *links[:1]])),
    )


def find_arxiv_id(text: str) -> str | None:
    return match[1] if (match := _ARXIV_MENTION.search(text)) else None


def find_link(text: str) -> str | None:
    if doi := _DOI.search(text):
        return f"https://doi.org/{doi[0]}"
    return url[0] if (url := _URL.search(text)) else None


def split_authors(text: str) -> tuple[str, ...]:
    """Accepts both "A. Smith, B. Jones" and "Smith, A., Jones, B."."""
    names: list[str] = []
    for part in _AUTHOR_SEPARATOR.split(re.sub(r",? et\.? al\.?", "", text).strip(" ,:")):
        name = part.strip()
        if names and _INITIALS.fullmatch(name):
            names[-1] = f"{name.removesuffix('.')}. {names[-1]}"
        elif name and len(name) < 60:
            names.append(name.removesuffix("."))
    return tuple(names)


def _split_blocks(text: str) -> list[str]:
    """Authors, title and the remainder of an entry that has no block markup."""
    if quoted := _QUOTED_TITLE.search(text):
        return [text[: quoted.start()], quoted[1]]
    boundary = _AFTER_AUTHORS.search(text)
    if not boundary or len(_SENTENCE_END.findall(text[: boundary.start()].replace("al.", ""))) > 0:
        boundary = _INVERTED_AUTHORS.match(text)
    end = boundary.end() if boundary else 0
    return [*([text[:end].strip()] if end else []), *_SENTENCE_END.split(text[end:])]
