"""Fixtures for the tests that drive the built program."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    return os.environ.get("WIREPROOF", str(ROOT / "build" / "wireproof"))


@pytest.fixture(scope="session")
def reference(program):
    """The words that make the reference the candidate."""
    return ["--", program, "adapter"]


@pytest.fixture(scope="session")
def cli(program):
    """Runs the program, and checks its exit status unless that is None."""

    def run(*arguments, status=0, stdin=b"", timeout=120, **options):
        command = [program, *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, timeout=timeout, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert status in (None, done.returncode), done.stdout[-4000:] + done.stderr[-4000:]
        return done

    return run


@pytest.fixture
def judge(cli, tmp_path):
    """Runs `wireproof run`, and gives the cases of its JSON report by id."""

    def run(*arguments, **options):
        report = tmp_path / "report.json"
        cli("run", "--json", report, *arguments, **options)
        return {case["id"]: case for case in json.loads(report.read_text())["cases"]}

    return run
