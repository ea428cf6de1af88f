"""Validates source names."""

import difflib
from collections.abc import Collection, Sequence

from sota_tracker.errors import SotaError
from sota_tracker.fetch.credentials import masked


def require_known(names: Sequence[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            matches = difflib.get_close_matches(name, known, n=1)
            hint = f'Did you mean "{matches[0]}"? ' if matches else ""
            raise SotaError(
                f'There is no source called "{masked(name)}". {hint}`sota sources` lists them.'
            )
