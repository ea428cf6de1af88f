"""The folder that holds a user's settings, database, snapshots and site."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sota_tracker.errors import SotaError
from sota_tracker.records.validation import read_toml, validate_model
lazy from sota_tracker.records.settings import Settings


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def locate(cls, folder: str | os.PathLike[str] | None = None) -> Workspace:
        """The given folder, else `SOTA_WORKSPACE`, else the current one."""
        return cls(Path(folder or os.environ.get("SOTA_WORKSPACE") or ".").expanduser().resolve())

    @property
    def settings_file(self) -> Path:
        return self.root / "sota.toml"

    @property
    def database(self) -> Path:
        return self.root / "sota.duckdb"

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    @property
    def site(self) -> Path:
        return self.root / "site"

    @property
    def registry(self) -> Path:
        """TOML files here extend the bundled metrics and benchmarks."""
        return self.root / "registry"

    def require(self) -> None:
        if not self.settings_file.is_file():
            raise SotaError(
                f"{self.root} is not a workspace: it has no sota.toml. "
                "Run `sota init` there, or name a workspace with `sota -w DIR`."
            )

    def raw_settings(self) -> dict[str, Any]:
        """`sota.toml` unvalidated, for read commands that should not pay to import pydantic."""
        self.require()
        return read_toml(self.settings_file)

    def settings(self) -> Settings:
        return validate_model(Settings, self.raw_settings(), self.settings_file)
