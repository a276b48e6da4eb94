"""The package works away from its checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT

IGNORED = shutil.ignore_patterns(
    ".venv", ".git", ".*_cache", "__pycache__", ".hypothesis", "node_modules"
)


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(source):
    """Built from the sdist, so that both are tested."""
    run(sys.executable, "-m", "build", "--no-isolation", source)
    return next((source / "dist").glob("*.whl"))


def git_url(source):
    author = ["-c", "user.name=cadsl", "-c", "user.email=cadsl@example.invalid"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", *command, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, pytest.param(git_url, marks=pytest.mark.thorough)])
def test_an_installed_copy_replays_a_sample_beside_a_users_engine_py(tmp_path, package):
    if package is git_url and not shutil.which("git"):
        pytest.skip("git is not installed")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=IGNORED)
    target, home = tmp_path / "installed", tmp_path / "home"
    flags = ["--no-deps", "--no-build-isolation", "--no-index", "--target", target]
    run(sys.executable, "-m", "pip", "install", *flags, package(source))
    assert {path.name.split("-")[0] for path in target.iterdir()} == {
        "bin",
        "cadsl",
        "cadsl_engine",
    }

    home.mkdir()
    (home / "engine.py").write_text("raise SystemExit('the wrong engine')")
    # With -S no .pth file is read, which puts the checkout out of reach.
    libraries = [path for path in sys.path if path.endswith("-packages")]
    paths = os.pathsep.join([str(target), *libraries])
    options = {"cwd": home, "env": {**os.environ, "PYTHONPATH": paths}}
    cadsl = [sys.executable, "-S", "-m", "cadsl"]
    samples = run(*cadsl, "samples", **options).splitlines()
    sample = next(path for path in samples if path.endswith("jackpot-winner.match"))
    assert sample.startswith(str(target))
    assert json.loads(run(*cadsl, "replay", sample, "--json", **options))["facts"]["score"] == "1-0"
