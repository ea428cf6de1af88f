"""The installed package works outside the checkout. Dependencies come from this environment."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PARTS = ["pyproject.toml", "README.md", "sota_tracker", "data", "schemas", "scrapers", "templates"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_through_sdist(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    for part in PARTS:
        copy = shutil.copytree if (ROOT / part).is_dir() else shutil.copy
        copy(ROOT / part, folder / part)
    shutil.copy(ROOT / ".gitignore", folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        run("git", *step, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("package", [wheel_through_sdist, git_url])
def test_installed_package_runs_the_main_job_outside_the_checkout(tmp_path, package):
    source, target, workspace = (tmp_path / name for name in ("source", "target", "workspace"))
    source.mkdir()
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, package(source))
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}
    where = "from sota_tracker.bundled import get_bundled_directory as get; print(get('data'))"
    assert run(sys.executable, "-c", where, **outside).startswith(str(target))

    def sota(*arguments):
        return run(target / "bin" / "sota", "-w", workspace, *arguments, **outside)

    sota("init")
    sota("refresh", "--render")
    leader = "SELECT method FROM leaders WHERE metric = 'CMS Factual'"
    assert json.loads(sota("query", leader, "--format", "json")) == [{"method": "RobustSeg"}]
    assert (workspace / "site" / "llms.txt").is_file()
    assert (workspace / "site" / "index.html").is_file()
