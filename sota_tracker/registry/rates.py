"""Recognises the units in which a system's throughput is given."""

from functools import cache

from sota_tracker.registry.files import load_word_lists


def is_rate(unit: str) -> bool:
    """Work done in a second, such as "tokens/s" and unlike "mm/s"."""
    work, _, time = unit.casefold().replace(" ", "").partition("/")
    is_per_second = time in ("s", "sec", "second", "秒")
    return unit.casefold() == "fps" or (
        is_per_second and work.removesuffix("s") in _load_work_units()
    )


@cache
def _load_work_units() -> frozenset[str]:
    return frozenset(load_word_lists("columns")["work"])
