"""A workspace that is refreshed on consecutive days."""

from datetime import datetime, timedelta

from support.stores import empty_database

from sota_tracker import Tracker


class NightlyTracker(Tracker):
    """A tracker whose clock advances a day with each refresh."""

    def __init__(self, directory):
        directory.mkdir(exist_ok=True)
        (directory / "sota.toml").touch()
        (directory / "sota.duckdb").write_bytes(empty_database())
        self.today = datetime(2026, 3, 10)
        self.root = directory
        super().__init__(directory, clock=lambda: self.today)

    def refresh(self, *names, **options):
        self.today += timedelta(days=1)
        return super().refresh(*names, **options)

    def append_settings(self, text):
        with (self.root / "sota.toml").open("a") as settings:
            settings.write(f"\n{text}\n")

    def get_column(self, sql):
        return [next(iter(row.values())) for row in self.query(sql)]

    def read_site(self, directory="site"):
        files = (path for path in (self.root / directory).rglob("*.*") if path.is_file())
        return "\n".join(path.read_text() for path in files)
