"""Parses a method name into the parts that identify the method."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from sota_tracker.records.models import SIZE_UNITS
from sota_tracker.registry.method_dates import Snapshot, extract_snapshot
from sota_tracker.registry.method_families import (
    Family,
    FamilyIndex,
    RegisteredModel,
    list_registered_models,
    read_method_data,
)

MAX_NAME_LENGTH = 300  # longer text is a sentence, and is only split into words

_ASCII_FORMS = dict.fromkeys(range(0x300, 0x370), "") | dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
_REPOSITORY = re.compile(r"((?:[\w.-]{2,}/)+)(?=[\w.-]*[a-z][\w.-])(?!\d+/)")
_COMPONENT_SEPARATOR = re.compile(r"(?<=[\w)])\s*\+\s*(?=[a-z]\w)")
# A pattern that starts with a character, not a lookbehind, is searched several times faster.
_MINUS = re.compile(r"-(?:(?<!\S-)(?!\S)|(?=-?$)|(?<=^-))")
_TOKEN = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+|[^\w\s\-()\[\],/:.]")
_DECIMAL_UNDERSCORE = re.compile(r"(?<![\d_.])(\d)_(\d)(?![\d_.])")
_DECIMAL_P = re.compile(r"p(?<=\dp)(?=\d(?!\d))")
_SPLIT_VERSION = re.compile(r"(\d)(?<![\d.]\d)[-_](\d)(?![\d.a-z])")
_VERSION_PREFIX = re.compile(r"v(?=\d)")
_SIZE_SUFFIX = re.compile(r"[bmt](?<=\d.)")
_SIZE = re.compile(
    r"(?=[a\d])(?<![\d.v])(?:(?P<experts>\d+)[x×*]|(?<![a-z])(?P<active>a))?"
    r"(?<!(?<![a-z])e)(?P<count>\d{1,4}(?:\.\d+)?)(?P<unit>[bmt])(?![a-z\d])(?P<sparse>-\d+e\b)?"
)
_DATA_UNIT = re.compile(r"[-_ ](?:tok(?:ens?)?|images?|pairs|samples|examples|hours|steps|data)\b")
_MIN_MILLIONS = 10  # "1M" in a name is a context length
_MAX_TRILLIONS = 3
_MAX_SIZE_WORD_LENGTH = 4  # "101", "ibn" or "bigg", after a backbone's architecture
_SIZE_TOLERANCE = 0.1
_MIN_PREFIX_LENGTH = 3
_VARIANTS = ("base", "instruct", "chat")
_SIZED_VARIANTS = {"it": "instruct", "pt": "base", "pretrained": "base"}
_VARIANT_WORDS = frozenset({*_VARIANTS, *_SIZED_VARIANTS})
_NON_THINKING = "nonthinking"


@dataclass(slots=True, kw_only=True)
class ParsedName:
    """The parts of a name. Two names mean one method when their `key` is equal.

    Instances are cached, so change one only with `replace`. `frozen` would triple their cost.
    """

    words: tuple[str, ...]  # family, version and modifiers, in canonical order
    owner: str | None = None  # a repository's account, unless it is the publisher or a host
    variant: str | None = None
    size: str | None = None
    snapshot: Snapshot | None = None
    effort: str | None = None
    quantisation: str | None = None
    backbone: tuple[str, ...] = ()
    parameters: float | None = None
    active_parameters: float | None = None
    organisation: str | None = None
    family: Family | None = None
    states_variant: bool = False
    base_model: ParsedName | None = None  # the only registered model in "Agent + Model"
    stem: str = field(init=False)
    family_key: str = field(init=False)  # without the snapshot, effort and quantisation
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.stem = join_words(self.words + self.backbone)
        self.family_key = self.format_family_key(self.stem, self.variant, self.size)
        self.key = self.format_key(self.family_key, self.snapshot)

    @property
    def unsized_key(self) -> str:
        return self.format_key(self.format_family_key(self.stem, self.variant, None), self.snapshot)

    def format_family_key(self, stem: str, variant: str | None, size: str | None) -> str:
        # The variant that a publisher leaves unmarked stays out, so that both spellings are equal.
        if variant and not (self.family and variant == self.family.unmarked):
            stem += variant
        if self.owner:
            stem = f"{self.owner}/{stem}"
        return f"{stem}-{size}" if size else stem

    def format_key(self, family_key: str, snapshot: Snapshot | None) -> str:
        if not (snapshot or self.effort or self.quantisation):
            return family_key
        parts = (family_key, snapshot and str(snapshot), self.effort, self.quantisation)
        return ":".join([part for part in parts if part])


def join_words(words: Iterable[str]) -> str:
    """Concatenate `words`, with a separator only between two numbers."""
    text = ""
    for word in words:
        text += f"~{word}" if word[0].isdigit() and text[-1:].isdigit() else word
    return text


class _Size(NamedTuple):
    label: str | None = None
    parameters: float | None = None
    active_parameters: float | None = None


_NO_SIZE = _Size()


class NameParser:
    """Applies the vocabulary and the families of `data/registry/methods/`."""

    def __init__(self) -> None:
        vocabulary = read_method_data("vocabulary")
        self._modifiers = frozenset(vocabulary["modifiers"])
        self._backbones = frozenset(vocabulary["backbones"])
        self._backbone_labels = frozenset(vocabulary["backbone_labels"])
        self._ignored = frozenset(vocabulary["ignored"])
        self._synonyms: dict[str, str] = vocabulary["synonyms"]
        self._size_words: dict[str, str] = vocabulary["size_words"]
        self._effort_levels = frozenset(vocabulary["effort_levels"])
        self._effort_labels = frozenset(vocabulary["effort_labels"])
        self._effort_words = self._effort_levels | self._effort_labels | {"k"}
        self._not_dates = frozenset(vocabulary["not_dates"])
        self._quantisation = re.compile(
            rf"(?<=[-_ (,.:])(?:{vocabulary['quantisation']})(?![^\W_])"
        )
        self._rewrites = [
            (keyword, re.compile(pattern), replacement)
            for keywords, pattern, replacement in vocabulary["rewrites"]
            for keyword in keywords
        ]
        self._any_keyword = re.compile("|".join(re.escape(rule[0]) for rule in self._rewrites))
        self._cased_names: dict[str, str] = vocabulary["cased_names"]
        suffixes = {*self._modifiers, *_VARIANTS, *self._size_words} - {"ti"}
        self._suffix = re.compile(rf"(.{{{_MIN_PREFIX_LENGTH},}}?)({'|'.join(sorted(suffixes))})")
        self._suffixes = tuple(suffixes)
        self._split_word = lru_cache(50_000)(self._split_suffixes)
        self.tier_words = frozenset({*self._modifiers, *self._size_words.values(), "x", "n"})
        self.families = FamilyIndex(
            {*suffixes, *self._size_words, *self._size_words.values(), *_SIZED_VARIANTS}
            | {*self._effort_levels, *self._effort_labels, _NON_THINKING}
        )
        self._models: dict[str, RegisteredModel] = {}
        self._aliases: dict[str, ParsedName] = {}
        for model in list_registered_models():
            parsed = self._parse_text(_normalize_text(model.name))
            self._models[parsed.key] = model
            for alias in model.aliases:
                self._aliases[self._parse_text(_normalize_text(alias)).family_key] = parsed

    def parse_name(self, name: str) -> ParsedName:
        for cased_name, replacement in self._cased_names.items():
            name = name.replace(cased_name, replacement)
        text = _normalize_text(name)
        if len(text) > MAX_NAME_LENGTH:
            return ParsedName(words=(join_words(_TOKEN.findall(text)) or text,))
        if "+" in text and len(components := _COMPONENT_SEPARATOR.split(text)) > 1:
            # In "Agent + Model 7B", the size and the date belong to one component.
            parts = list(map(parse_method_name, components))  # cached, as components recur
            if len(parts) == 2 and (combined := self._attach_backbone(*parts)):
                return combined
            models = [part for part in parts if part.family and not part.family.has_size_words]
            return ParsedName(
                words=tuple(word for part in parts for word in ("+", part.key))[1:],
                base_model=models[0] if len(models) == 1 else None,
            )
        return self.apply_registry(self._parse_text(text))

    def is_backbone(self, name: ParsedName) -> bool:
        """Return whether `name` is only a known architecture with its depth or size."""
        if len(name.words) < 2 or name.words[0] not in self._backbones or name.key != name.stem:
            return False
        return all(len(word) <= _MAX_SIZE_WORD_LENGTH for word in name.words[1:])

    def _attach_backbone(self, first: ParsedName, second: ParsedName) -> ParsedName | None:
        """Read "Net + Swin-B" and "Swin-B + Net" as "Net (Swin-B)"."""
        method, backbone = (second, first) if self.is_backbone(first) else (first, second)
        if not self.is_backbone(backbone) or self.is_backbone(method):
            return None
        if method.family or method.backbone or not method.words:
            return None
        return replace(method, backbone=backbone.words + backbone.backbone)

    def list_short_keys(self, name: str) -> list[str]:
        """Return the keys under which a repository such as "acme/net" is printed elsewhere.

        They are those of "net" and "Acme net". For "acme/acme-net", "net" is one too.
        """
        text, account = self._extract_account(_normalize_text(name))
        if account is None:
            return []
        owner = self.families.get_owner_key(account)
        prefixes = {account, owner, account.split("-")[0]}
        spellings = [text, *(f"{prefix} {text}" for prefix in prefixes)]
        spellings += [text.removeprefix(f"{prefix}-") for prefix in {account, owner}]
        # A name of a registered family means the publisher's model, never another owner's copy.
        names = map(parse_method_name, spellings)
        return sorted({parsed.key for parsed in names if parsed.family is None})

    def find_model(self, name: ParsedName) -> RegisteredModel | None:
        """Return the entry for the snapshot of `name`, or else for its undated or unmarked form."""
        return (
            (name.snapshot and self._models.get(f"{name.family_key}:{name.snapshot}"))
            or self._models.get(name.family_key)
            or self._models.get(name.format_family_key(name.stem, None, name.size))
        )

    def apply_registry(self, name: ParsedName) -> ParsedName:
        """Resolve an alias, and drop a size or date that the registered model implies."""
        if name.family is None:
            return name
        if target := self._aliases.get(name.family_key):
            name = replace(
                target, snapshot=name.snapshot, effort=name.effort, quantisation=name.quantisation
            )
        if name.parameters and self._has_only_size(name, name.parameters):
            name = replace(name, size=None, parameters=None)
        model = self.find_model(name) if name.snapshot else None
        day = model.only_snapshot if model else None
        if day and name.snapshot and name.snapshot.is_compatible(Snapshot(*day.timetuple()[:3])):
            return replace(name, snapshot=None)
        return name

    def _has_only_size(self, name: ParsedName, parameters: float) -> bool:
        """In "Phi-2 (2.7B)", the size only repeats a total or active count of the registry."""
        model = self._models.get(name.format_family_key(name.stem, name.variant, None))
        counts = filter(None, (model.parameters, model.active_parameters)) if model else ()
        return any(abs(parameters - count) <= _SIZE_TOLERANCE * count for count in counts)

    def _parse_text(self, original: str) -> ParsedName:
        text, account = self._extract_account(original)
        text = self._rewrite(text)
        quantisation = None
        if labels := self._quantisation.findall(text):
            quantisation = "-".join(sorted(labels)).replace(" ", "").replace("-bit", "bit")
            text = self._quantisation.sub(" ", text)
        text, snapshot = extract_snapshot(text, self._not_dates)
        text, size = _extract_size(text)
        if size.label:
            text = text.replace(" − ", " ")  # a separator in "Model - 8B - Instruct"
        words, family = self._match_family(self._split_words(text))
        organisation = self.families.find_organisation(account) if account else None
        is_publisher = family is not None and organisation == family.organisation
        owner = self.families.get_owner_key(account) if account and not is_publisher else None
        words, effort = self._extract_effort(words, family)
        has_size_words = family is not None and family.has_size_words
        words, variant = _extract_variant(words, bool(size.label or family) and not has_size_words)
        default = family.unmarked if family and "thinking" not in words else None
        words, backbone = self._extract_backbone(words)
        return ParsedName(
            words=self._order_words(words) or (() if size.label or not original else (original,)),
            backbone=self._order_words(backbone) if backbone else (),
            owner=owner,
            variant=variant or default,
            states_variant=variant is not None,
            size=size.label,
            snapshot=snapshot,
            effort=effort,
            quantisation=quantisation,
            parameters=None if has_size_words else size.parameters,
            active_parameters=size.active_parameters,
            organisation=family.organisation if family and not owner else organisation,
            family=family,
        )

    def _extract_backbone(self, words: list[str]) -> tuple[list[str], list[str]]:
        """A backbone needs its depth or size: "Mobile ViT" is one name."""
        if len(words) < 3 or self._backbones.isdisjoint(words[1:-1]):
            return words, []
        start = next(index for index in range(1, len(words)) if words[index] in self._backbones)
        backbone = [word for word in words[start:] if word not in self._backbone_labels]
        while start > 1 and words[start - 1] in self._backbone_labels:
            start -= 1
        return words[:start], backbone

    def _extract_account(self, text: str) -> tuple[str, str | None]:
        """Split "host/account/name" into the name and the last account that is not a host."""
        if "/" not in text or not (match := _REPOSITORY.match(text)):
            return text, None
        accounts = [part for part in match[1].split("/")[:-1] if not self.families.is_host(part)]
        return text[match.end() :], "/".join(accounts) or None

    def _rewrite(self, text: str) -> str:
        if self._any_keyword.search(text):
            for keyword, pattern, replacement in self._rewrites:
                if keyword in text:
                    text = pattern.sub(replacement, text)
        if "_" in text and "-" in text:  # "_" is not the separator, so "1_8b" is 1.8B
            text = _DECIMAL_UNDERSCORE.sub(r"\1.\2", text)
        if "-" not in text:
            return text
        if " -" in text or text[0] == "-" or text[-1] == "-":
            text = _MINUS.sub("−", text)
        return _DECIMAL_P.sub(".", text) if "p" in text else text

    def _split_words(self, text: str) -> list[str]:
        text = _SPLIT_VERSION.sub(r"\1.\2", _VERSION_PREFIX.sub(" ", text) if "v" in text else text)
        words = list(chain.from_iterable(map(self._split_word, _TOKEN.findall(text))))
        if self._ignored.isdisjoint(words):
            return words
        return words[:1] + [word for word in words[1:] if word not in self._ignored]

    def _split_suffixes(self, token: str) -> tuple[str, ...]:
        """Split "qwenvl" as "qwen-vl" is split, so that separators do not matter."""
        if token[0].isdigit():
            return (token.removesuffix(".0").removesuffix(".0"),)
        token = self._synonyms.get(token, token)
        if len(token) <= _MIN_PREFIX_LENGTH or not token.endswith(self._suffixes):
            return (token,)
        is_whole = token == _NON_THINKING or token in self._size_words or token in self._backbones
        if not is_whole and (match := self._suffix.fullmatch(token)):
            return (*self._split_suffixes(match[1]), match[2])
        return (token,)

    def _match_family(self, words: list[str]) -> tuple[list[str], Family | None]:
        """Return `words` without the publisher's own prefix, and their family."""
        family = self.families.find_family(words)
        if family is None and words and (publisher := self.families.find_organisation(words[0])):
            family = self.families.find_family(words[1:])
            if family is None or family.organisation != publisher:
                return words, None
            return words[1:], family
        return words, family

    def _extract_effort(
        self, words: list[str], family: Family | None
    ) -> tuple[list[str], str | None]:
        if _NON_THINKING in words[1:]:
            return [word for word in words if word != _NON_THINKING], "none"
        if family is None or not family.has_effort or self._effort_words.isdisjoint(words):
            return words, None
        rest, levels = words[:1], []
        for previous, word in pairwise(words):
            if word in self._effort_levels and (previous, word) != ("codex", "max"):
                levels.append(word)
            elif word == "k" and rest[-1].isdigit() and "turbo" not in words and len(rest) > 3:
                levels.append(f"{rest.pop()}k")  # a thinking budget
            elif word not in self._effort_labels:
                rest.append(word)
        is_thinking = not {"thinking", "reasoning"}.isdisjoint(words)
        return rest, "-".join(levels) or ("thinking" if is_thinking else None)

    def _order_words(self, words: list[str]) -> tuple[str, ...]:
        """Put the trailing modifiers after the trailing numbers, and abbreviate size words."""
        if len(words) > 1 and words[-1] == "+" != words[-2]:
            words = [*words[:-1], "plus"]
        if not self._size_words.keys().isdisjoint(words):
            words = words[:1] + [self._size_words.get(word, word) for word in words[1:]]
        if self._modifiers.isdisjoint(words):
            return tuple(words)
        start = len(words)
        while start > 1 and (words[start - 1] in self._modifiers or words[start - 1][0].isdigit()):
            start -= 1
        numbers = [word for word in words[start:] if word[0].isdigit()]
        modifiers = sorted(word for word in words[start:] if not word[0].isdigit())
        return (*words[:start], *numbers, *modifiers)


def _normalize_text(name: str) -> str:
    if name.isascii():
        return name.lower().strip()
    return unicodedata.normalize("NFKD", name).casefold().translate(_ASCII_FORMS).strip()


def _extract_size(text: str) -> tuple[str, _Size]:
    """Return `text` without its parameter counts, and what they state."""
    if not _SIZE_SUFFIX.search(text):
        return text, _NO_SIZE
    matches = [match for match in _SIZE.finditer(text) if _is_size(match, text)]
    totals: dict[str, float | None] = {}
    active_label, active = None, None
    for match in reversed(matches):
        count = round(float(match["count"]) * SIZE_UNITS[match["unit"]], 0)
        label = format_size(count)
        if match["active"] or match["sparse"]:
            active_label, active = f"a{label}{match['sparse'] or ''}", count
        elif match["experts"]:
            totals[f"{match['experts']}x{label}"] = None  # experts share an unstated part
        else:
            is_other_count = (
                text[match.start() - 1 : match.start()].isalpha()
                or (match["unit"] == "t" and len(matches) > 1)
                or _DATA_UNIT.match(text, match.end())
            )
            totals[label] = None if is_other_count else count
        text = f"{text[: match.start()]} {text[match.end() :]}"
    label = "-".join(reversed(totals))
    counts = [count for count in reversed(totals.values()) if count]
    # A larger second count is a teacher, a training set or a total: "Net-1B-300B", "Net 3B/30B".
    is_known = counts and "x" not in label and max(counts) <= counts[0] * (1 + _SIZE_TOLERANCE)
    parameters = counts[0] if is_known else None
    return text, _Size(label or active_label, parameters, active)


def _is_size(match: re.Match[str], text: str) -> bool:
    count, is_attached = float(match["count"]), text[match.start() - 1 : match.start()].isalpha()
    if match["unit"] == "m":
        return count >= _MIN_MILLIONS and not is_attached
    return match["unit"] == "b" or (count < _MAX_TRILLIONS and not is_attached)


def format_size(count: float) -> str:
    """Return a parameter count as a name spells it: 7e9 is "7b", and 5e8 is "500m"."""
    unit = "t" if count >= SIZE_UNITS["t"] else "b" if count >= SIZE_UNITS["b"] else "m"
    return f"{count / SIZE_UNITS[unit]:g}{unit}"


def _extract_variant(words: list[str], is_language_model: bool) -> tuple[list[str], str | None]:
    """In other names than a language model's, "base" is a size and "it" is an ordinary word."""
    if _VARIANT_WORDS.isdisjoint(words):
        return words, None
    rest, variants = words[:1], set()
    for word in words[1:]:
        is_suffix = is_language_model and (word != "pt" or word == words[-1])
        variant = _SIZED_VARIANTS.get(word, word) if is_suffix else word
        if variant in _VARIANTS and (is_language_model or variant != "base"):
            variants.add(variant)
        else:
            rest.append(word)
    return rest, "".join(sorted(variants)) or None


@cache
def get_name_parser() -> NameParser:
    return NameParser()


@lru_cache(maxsize=50_000)
def parse_method_name(name: str) -> ParsedName:
    return get_name_parser().parse_name(name)
