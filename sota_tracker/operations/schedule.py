"""Writes the crontab line or systemd units for a nightly refresh."""

import re
import shlex
import sys
import sysconfig
import zlib
from datetime import time
from pathlib import Path

from sota_tracker.errors import SotaError
from sota_tracker.records.workspace import Workspace


def format_crontab_line(workspace: Workspace, at: str | None) -> str:
    moment = _parse_time_of_day(workspace, at)
    command = " ".join(map(_quote_for_cron, _build_command(workspace)))
    return f"{moment.minute} {moment.hour} * * * {command}"


def format_systemd_units(workspace: Workspace, at: str | None) -> str:
    """A user service and its timer, each under a comment that names its file."""
    program, *arguments = _build_command(workspace)
    # systemd expands variables in the arguments, but not in the program's path.
    words = [program, *(argument.replace("$", "$$") for argument in arguments)]
    return f"""\
# ~/.config/systemd/user/sota.service
[Unit]
Description=Refresh and render tracked leaderboards

[Service]
Type=oneshot
ExecStart={" ".join(map(_quote_for_systemd, words))}

# ~/.config/systemd/user/sota.timer
[Unit]
Description=Refresh tracked leaderboards every night

[Timer]
OnCalendar=*-*-* {_parse_time_of_day(workspace, at):%H:%M}:00
Persistent=true

[Install]
WantedBy=timers.target"""


def _build_command(workspace: Workspace) -> list[str]:
    running = Path(sys.argv[0])
    is_ours = running.name == "sota" and running.is_file()
    program = running.absolute() if is_ours else Path(sysconfig.get_path("scripts"), "sota")
    words = [str(program), "-w", str(workspace.root), "refresh", "--render", "--quiet"]
    for word in words:
        if re.search("[\x00-\x1f\x7f\ud800-\udfff]", word):
            raise SotaError(f"A schedule cannot hold the path {word!r}. Rename the folder.")
    return words


def _parse_time_of_day(workspace: Workspace, text: str | None) -> time:
    if text is None:  # so that trackers do not all call on a site in the same minute
        return time(3, zlib.crc32(bytes(workspace.root)) % 60)
    if clock := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", text.strip()):
        return time(int(clock[1]), int(clock[2]))
    raise SotaError(f"Cannot read {text!r} as a time of day. Write 03:30, on a 24-hour clock.")


def _quote_for_cron(word: str) -> str:
    """Cron ends a command at a bare %. Outside quotes, its escape means the same to the shell."""
    return "\\%".join(map(shlex.quote, word.split("%")))


def _quote_for_systemd(word: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%") + '"'
