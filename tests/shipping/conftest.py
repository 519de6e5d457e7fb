"""A candidate and cases that give every kind of result."""

import json
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def noisy():
    return [sys.executable, str(HERE / "noisy_adapter.py")]


@pytest.fixture(scope="session")
def my_cases():
    return str(HERE / "cases.jsonl")


@pytest.fixture(scope="session")
def noisy_reports(cli, noisy, my_cases, tmp_path_factory):
    """A folder with a file named after each format, and the console's output."""
    folder = tmp_path_factory.mktemp("reports")
    (folder / "known").write_text("mine/known  # <i>later</i>\nmine/rejects\nmine/gone\n")
    formats = ("json", "junit", "html", "markdown", "annotations")
    outputs = [f"--{name}=report.{name}" for name in formats]
    options = ["--vectors", my_cases, "--known-failures", "known", *outputs]
    done = cli("run", "mine", *options, "--", *noisy, status=1, cwd=folder)
    (folder / "console").write_text(done.stdout)
    return folder


@pytest.fixture(scope="session")
def scenario_report(cli, reference, my_cases, tmp_path_factory):
    """The reference's results on the same cases, and on a script that it fails."""
    path = tmp_path_factory.mktemp("reports") / "scenario.json"
    vectors = ["--vectors", my_cases, "--vectors", HERE / "wrong.script"]
    cli("run", "mine", *vectors, "--json", path, *reference, status=1)
    return path


@pytest.fixture
def campaign(tmp_path):
    samples = [{"seconds": n, "executions": 100 * n, "coverage": 20 * n} for n in range(5)]
    finding = {"file": "findings/a.jsonl", "rule": "pi.cbor.depth", "outcome": "crash"}
    findings = [{**finding, "message": "<img src=x> | `\x1b[31m\n::error::forged", "seconds": 2}]
    fields = {"format": 1, "target": "pi-codec", "candidate": "mine", "seed": 2**62 + 1}
    totals = {"executions": 400, "seconds": 4, "samples": samples, "findings": findings}
    (tmp_path / "campaign.json").write_text(json.dumps({**fields, **totals}))
    return tmp_path
