"""The licence of an archive, worded as the `sources` view words that of a folder."""

_NOT_STATED = "not stated"
_DIFFERS = "differs by file ("


def split_licences(licence: str | None) -> list[str]:
    """A member that is itself an archive may have several."""
    if licence and licence.startswith(_DIFFERS):
        return licence[len(_DIFFERS) : -1].split("; ")
    return [licence or _NOT_STATED]


def join_licences(licences: set[str]) -> str | None:
    if len(licences) > 1:
        return f"{_DIFFERS}{'; '.join(sorted(licences))})"
    return min(licences - {_NOT_STATED}, default=None)
