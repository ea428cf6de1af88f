"""Creates Jinja environments that escape every printed value, for HTML or for Markdown."""

from collections.abc import Callable
from functools import lru_cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from sota_tracker.bundled import get_bundled_directory

_CACHED_TEXTS = 100_000
_SAFE_TYPES = frozenset({int, float, Markup})


def create_environment(escape_text: Callable[[str], str]) -> Environment:
    """`finalize` escapes in place of `autoescape`, which has no Markdown mode.

    Only `Markup` is printed as it is. A macro's output is already escaped: print it with `|safe`.
    """
    escape_cached = lru_cache(maxsize=_CACHED_TEXTS)(escape_text)

    def finalize(value: object) -> object:
        if type(value) is str:
            return value if value.isalnum() else escape_cached(value)
        return value if type(value) in _SAFE_TYPES else escape_cached(str(value))

    return Environment(
        loader=FileSystemLoader(get_bundled_directory("templates")),
        finalize=finalize,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
