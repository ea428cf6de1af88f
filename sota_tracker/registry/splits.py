"""Gives the spellings of one split, subset or language one key, and no other split that key."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from sota_tracker.registry.benchmarks import list_version_spellings
from sota_tracker.registry.files import load_word_lists
from sota_tracker.registry.meaning import SplitBasis
from sota_tracker.registry.names import (
    LONGEST_LABEL,
    iter_segments,
    join_keys,
    locate_words,
    normalize_key,
    split_words,
)
from sota_tracker.registry.schemas import BenchmarkSchema


class _Piece(NamedTuple):
    key: str
    label: str
    kind: Literal["standard", "subset", "filler", "other"]


@dataclass(frozen=True, slots=True)
class Split:
    label: str | None
    key: str
    pieces: frozenset[str]
    recognised: bool  # every word of it is known
    basis: SplitBasis | None
    is_stated: bool  # the source names a split or subset


_MOST_LEVELS = 8
_FILLER = _Piece("", "", "filler")


class Splits:
    def __init__(self) -> None:
        lists = load_word_lists("splits")
        self._standard = {
            normalize_key(spelling): _Piece(normalize_key(name), name, "standard")
            for name, aliases in lists["standard"].items()
            for spelling in (name, *aliases)
        }
        self._common = self._standard | dict.fromkeys(map(normalize_key, lists["fillers"]), _FILLER)
        self._whole = set(map(normalize_key, lists["whole"]))
        self._languages: dict[str, _Piece] = {}
        self._codes: dict[str, _Piece] = {}
        for code, names in lists["languages"].items():
            self._codes[code] = _Piece(code, f"{names[0]} ({code.upper()})", "subset")
            self._languages |= dict.fromkeys(map(normalize_key, names), self._codes[code])
        self._schema_fillers: list[str] = lists["benchmark_fillers"]
        self._get_vocabulary = lru_cache(2_000)(self._build_vocabulary)
        self.read = lru_cache(50_000)(self._read)

    def standard(self, name: str) -> str | None:
        """The usual name of a split such as "Test Set" or "validation"."""
        pieces = [
            piece for piece in self._parse_pieces(name, self._common) if piece.kind != "filler"
        ]
        return pieces[0].label if [piece.kind for piece in pieces] == ["standard"] else None

    def language(self, name: str) -> str | None:
        piece = self._languages.get(normalize_key(name))
        return piece.label if piece else None

    def _read(self, texts: tuple[str, ...], schema: BenchmarkSchema | None) -> Split:
        """One split from all that a source says of it: the rest of a dataset's name, a field."""
        benchmark = schema.benchmark if schema else None
        levels = split_levels(texts)
        stated = [text for text in levels if not (schema and normalize_key(text) in self._whole)]
        vocabulary = self._get_vocabulary(schema)
        # A benchmark's only split is no part of the key.
        only = benchmark.splits[0] if benchmark and len(benchmark.splits) == 1 else ""
        only_key = normalize_key(only)
        pieces: list[_Piece] = []
        labels: dict[str, _Piece] = {}
        is_stated = False
        for text in stated:
            found = list(self._parse_pieces(text, vocabulary))
            is_stated = is_stated or _has_standard_split(found)
            found = [piece for piece in found if piece.key not in ("", only_key)]
            if not (new := [piece for piece in found if piece not in pieces]):
                continue
            pieces += new
            if any(piece.kind == "other" for piece in found) or _is_language_pair(found):
                labels[text] = _Piece(text, trim_label(text), "other")
            else:
                labels |= {piece.key: piece for piece in found}
        has_words = is_stated or bool(pieces)
        assumed = "" if is_stated or not benchmark else only or benchmark.conventional_split
        for piece in self._parse_pieces(assumed, vocabulary) if assumed and not only else ():
            pieces.append(piece)
            labels[piece.key] = piece
        keys = [piece.key for piece in sorted(pieces, key=lambda piece: piece.kind == "standard")]
        shown = list(labels.values())
        if benchmark and benchmark.conventional_split:
            shown.sort(key=lambda piece: piece.kind != "standard")
        basis: SplitBasis | None = "stated" if has_words else None
        if assumed and not (only and pieces):
            basis = "conventional"
        return Split(
            label=" / ".join(piece.label for piece in shown) or only or None,
            key=join_keys(keys),
            pieces=frozenset(
                [*keys, only_key] if only and not _has_standard_split(pieces) else keys
            ),
            recognised=all(piece.kind != "other" for piece in pieces),
            basis=basis,
            is_stated=has_words,
        )

    def partition(self, text: str, schema: BenchmarkSchema) -> tuple[str, str]:
        """The words of `text` that the schema knows, and the others."""
        keys = split_words(text)
        known: list[str] = []
        unknown: list[str] = []
        for phrase, piece in iter_segments(keys, self._get_vocabulary(schema)):
            (known if piece else unknown).extend(keys[phrase.first : phrase.last])
        return " ".join(known), " ".join(unknown) if known else trim_label(text)

    def remove_leading_filler(self, text: str, schema: BenchmarkSchema) -> str:
        vocabulary, tokens = self._get_vocabulary(schema), locate_words(text)
        for phrase, piece in iter_segments([token.key for token in tokens], vocabulary):
            if piece != _FILLER:
                return text[tokens[phrase.first].start :]
        return ""

    def _parse_pieces(self, text: str, vocabulary: dict[str, _Piece]) -> Iterator[_Piece]:
        if len(text) > LONGEST_LABEL:
            yield _Piece(normalize_key(text), "", "other")
            return
        keys = split_words(text)
        for unknown, run in groupby(
            iter_segments(keys, vocabulary), lambda found: found[1] is None
        ):
            if unknown:
                key = join_keys(self._get_language_code(phrase.key) for phrase, _ in run)
                yield _Piece(key, "", "other")
            else:
                yield from (piece for _, piece in run if piece)

    def _get_language_code(self, word: str) -> str:
        return self._languages[word].key if word in self._languages else word

    def _build_vocabulary(self, schema: BenchmarkSchema | None) -> dict[str, _Piece]:
        if schema is None:
            return self._common
        benchmark = schema.benchmark
        known = self._common | (self._languages | self._codes if benchmark.multilingual else {})
        for name in benchmark.splits:
            known.setdefault(normalize_key(name), _Piece(normalize_key(name), name, "standard"))
        for name in benchmark.subsets:
            known.setdefault(normalize_key(name), _Piece(normalize_key(name), name, "subset"))
        version = benchmark.default_version
        for name in (
            benchmark.name,  # as in the split "bench_main"
            *schema.task_phrases,
            *(list_version_spellings(version) if version else ()),
            *self._schema_fillers,
        ):
            known.setdefault(normalize_key(name), _FILLER)
        for alias, name in benchmark.split_aliases.items():
            target = _Piece(normalize_key(name), name, "subset")
            target = known.get(normalize_key(name), target) if name else _FILLER
            # An alias of "val" is one of "validation" too.
            replaced = self._standard.get(normalize_key(alias))
            known |= {key: target for key, piece in self._standard.items() if piece == replaced}
            known[normalize_key(alias)] = target
        return known


def split_levels(texts: Iterable[str]) -> list[str]:
    """The header levels in `texts`, which a source joins with " / "."""
    return [level for text in texts if text for level in text.split(" / ", _MOST_LEVELS)]


def _is_language_pair(pieces: list[_Piece]) -> bool:
    return sum(piece.label.endswith(f"({piece.key.upper()})") for piece in pieces) > 1


def _has_standard_split(pieces: list[_Piece]) -> bool:
    return any(piece.kind == "standard" for piece in pieces)


def trim_label(text: str) -> str:
    text = text.strip().lstrip("_/:,|").strip()
    return text[1:-1] if text[:1] + text[-1:] == "()" and text.count("(") == 1 else text
