"""Page addresses and pagination. A stem is a page's path without its suffix."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise

from slugify import slugify

from sota_tracker.store.site.activity import Change
from sota_tracker.store.site.catalog import Benchmark, Board

PAGE_SIZE = 100
_MAX_SLUG_LENGTH = 40


def compute_digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=12).hexdigest()


def add_version(path: str, content: object) -> str:
    """The URL of a file, with a query that changes with `content` and so bypasses stale caches."""
    return f"{path}?v={compute_digest(content)[:8]}"


def get_board_stem(board: Board | Benchmark | Change) -> str:
    """For a benchmark, the stem of its main board."""
    return _build_stem("sota", board.board_id, board.dataset, board.split, board.metric)


def get_benchmark_stem(benchmark: Benchmark) -> str:
    """The dataset's address, unless that lists several benchmarks of the same name."""
    if benchmark.shares_dataset:
        return _build_stem("dataset", benchmark.benchmark_id, benchmark.dataset, benchmark.task)
    return get_subject_stem("dataset", benchmark.dataset.lower())


def get_subject_stem(directory: str, identity: str) -> str:
    """Uses `identity` for the slug too, since the displayed spelling changes with the sources."""
    return _build_stem(directory, identity, identity)


def _build_stem(directory: str, identity: str, *names: str | None) -> str:
    """`names` make the path readable; `identity` alone makes it unique."""
    slugs = filter(None, (_slugify_name(name) for name in names if name))
    return f"{directory}/{'-'.join([*slugs, compute_digest(identity)[:12]])}"


@lru_cache(maxsize=4096)
def _slugify_name(name: str) -> str:
    if name.isascii() and name.isalnum() and len(name) <= _MAX_SLUG_LENGTH:
        return name.lower()  # true of most method ids, and slugify is slow
    return slugify(
        name[:100], max_length=_MAX_SLUG_LENGTH, word_boundary=True, save_order=True, entities=False
    )


def get_page_slices(row_count: int, first_page_size: int = PAGE_SIZE) -> list[slice]:
    """The rows of each page. Rows cut from the first page make a page of their own."""
    bounds = {0, min(first_page_size, row_count), *range(0, row_count, PAGE_SIZE), row_count}
    return [slice(*pair) for pair in pairwise(sorted(bounds))] or [slice(0, 0)]


@dataclass(frozen=True, slots=True)
class Page:
    """One page of a list that may need several."""

    first_stem: str
    number: int = 1
    count: int = 1

    @property
    def stem(self) -> str:
        return self.get_stem(self.number)

    def get_stem(self, number: int) -> str:
        # No slug holds an underscore, so no name can collide with a later page.
        return self.first_stem if number == 1 else f"{self.first_stem}_{number}"
