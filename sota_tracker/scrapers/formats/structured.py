"""Loads YAML within limits, for the scrapers of every format built on it."""

from typing import Any

import yaml

from sota_tracker.errors import UnreadableError

MAX_NESTING = 200
MAX_ALIASED_VALUES = 1_000_000


class _Loader(yaml.CSafeLoader):
    """Leaves dates as text: YAML takes 2024-13-45 for one, and then fails the whole file."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def load_yaml(text: str, url: str) -> Any:
    """The value of a YAML text, with dates left as text."""
    try:
        _check_expansion(text, url)
        return yaml.load(text, _Loader)
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise UnreadableError(f"{url} is not valid YAML: {cause}. Fix it and run again.") from None


def _check_expansion(text: str, url: str) -> None:
    """Counts what aliases would expand to from the parser's events, before anything is built."""
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    values = aliased = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            values += (size := sizes.get(event.anchor, 1))
            aliased += size
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = size = 1 + len(event.value) // 100
            values += size
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            sizes[event.anchor] = MAX_ALIASED_VALUES + 1  # until it closes, an alias is a cycle
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_collections.pop()
            sizes[anchor] = values - start
        if len(open_collections) > MAX_NESTING:
            raise build_nesting_error(url)
        if aliased > MAX_ALIASED_VALUES:
            raise UnreadableError(
                f"{url}: its YAML aliases expand past the limit of {MAX_ALIASED_VALUES:,} values. "
                "Write the rows out without aliases."
            )


def build_nesting_error(url: str) -> UnreadableError:
    return UnreadableError(
        f"{url} is nested deeper than the limit of {MAX_NESTING} levels. Save it as flat rows."
    )
