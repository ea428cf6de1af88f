"""Encodes flags, shares and counts as binary features. A feature's name is shown as evidence."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

MAX_TOKEN_COUNT = 24

_TOKEN = re.compile(r"[a-z]{2,}|[^\W\d_]|[#%@±Δ∆]")
_COUNT_BOUNDS = (0, 1, 2, 3, 5, 9, 17)


def select_flags(**flags: object) -> list[str]:
    return [name for name, value in flags.items() if value]


def add_prefix(prefix: str, features: Iterable[str]) -> list[str]:
    return [f"{prefix}:{feature}" for feature in features]


def encode_shares(items: Sequence[Iterable[str]]) -> list[str]:
    """Return `some_x`, `most_x` and `all_x`, cumulatively, by the share of `items` with tag x."""
    features = []
    item_count = len(items)
    for tag, count in Counter(chain.from_iterable(items)).items():
        features.append(f"some_{tag}")
        if 2 * count >= item_count:
            features.append(f"most_{tag}")
            if count == item_count:
                features.append(f"all_{tag}")
    return features


def encode_count(name: str, count: float, bounds: Sequence[float] = _COUNT_BOUNDS) -> str:
    """Return the feature of the bucket that holds `count`, named after its lower bound."""
    return f"{name}_from_{bounds[max(bisect_right(bounds, count) - 1, 0)]}"


def encode_tokens(text: str) -> list[str]:
    tokens = _TOKEN.findall(text[:300].casefold())[:MAX_TOKEN_COUNT]
    return [f"word={token.removesuffix('s') if len(token) > 3 else token}" for token in tokens]


def sample_evenly[T](items: Sequence[T], count: int) -> Sequence[T]:
    return items[:: (len(items) - 1) // count + 1] if items else items
