"""The GitHub Action and the example pipelines, run as their services would run them."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml


@pytest.fixture
def path_with_program(program):
    return f"{Path(program).resolve().parent}:{os.environ['PATH']}"


@pytest.fixture
def action(root, path_with_program, tmp_path):
    """Runs the action's step with these inputs, and gives its log and its summary."""
    definition = yaml.safe_load((root / "action.yml").read_text())
    [step] = definition["runs"]["steps"]

    def run(status, **given):
        inputs = {name: spec.get("default", "") for name, spec in definition["inputs"].items()}
        inputs.update({name.replace("_", "-"): text for name, text in given.items()})
        environment = {"PATH": path_with_program, "GITHUB_ACTION_PATH": str(root)}
        for name, text in step["env"].items():
            environment[name] = inputs[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", text)[1]]
        summary, output = tmp_path / "summary", tmp_path / "output"
        environment.update(GITHUB_STEP_SUMMARY=str(summary), GITHUB_OUTPUT=str(output))
        summary.write_text("")
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert output.read_text().endswith(f"status={status}\n")
        return done.stdout, summary.read_text()

    return run


def test_a_failure_gets_annotations_and_a_summary(action, noisy, my_cases, tmp_path):
    (tmp_path / "my list").write_text("mine/known\n")
    command = shlex.join(noisy) + " '$(touch evaluated)' ; touch evaluated"
    options = f"--vectors {my_cases}"
    log, summary = action(
        1, command=command, cases="mine/*", known_failures="my list", options=options
    )
    first, _, rest = log.partition("\n")
    quoted, obeyed = rest.split(f"::{first.removeprefix('::stop-commands::')}::\n")
    assert "##[error]forged" in quoted
    assert [line.split(",")[0] for line in obeyed.splitlines()] == [
        "::error title=pi.cbor.definite (1 case)",
        "::error title=pi.cbor.single-item (1 case)",
    ]
    assert "2 passed, 1 failed, 1 crashed, 1 known failure, 1 skipped" in summary
    written = {path.name for path in (tmp_path / "wireproof-reports").iterdir()}
    assert written == {"report.json", "report.html", "junit.xml"}
    assert not (tmp_path / "evaluated").exists()


def test_shards_and_their_merge(action, my_cases):
    given = {"command": "wireproof adapter", "cases": "mine", "options": f"--vectors {my_cases}"}
    action(0, shard="1/2", reports="shards/1", **given)
    assert "shard 2/2 is missing" in action(1, merge="shards")[1]
    action(0, shard="2/2", reports="shards/2", **given)
    assert "6 passed" in action(0, merge="shards")[1]


def test_a_campaign(action):
    _, summary = action(0, command="wireproof adapter", fuzz="pi-codec", options="--time 0.3")
    assert "Fuzzing `pi-codec`" in summary


def test_a_candidate_that_does_not_start(action):
    log, summary = action(2, command="false")
    assert "\n::error title=Wireproof::" in log and "not judged" in summary


def test_the_gitlab_jobs(root, path_with_program, tmp_path):
    jobs = yaml.safe_load((root / "packaging/ci/gitlab.yml").read_text())
    (tmp_path / "known-failures.txt").write_text("")
    (tmp_path / "adapter").write_text("#!/bin/sh\nexec wireproof adapter\n")
    (tmp_path / "adapter").chmod(0o755)

    def run(job, **variables):
        script = "\n".join(jobs[job]["script"]).replace("wireproof run", "wireproof run mux/frame")
        environment = {"PATH": path_with_program, "CI_NODE_TOTAL": "2", **variables}
        subprocess.run(["sh", "-ec", script], env=environment, cwd=tmp_path, check=True)

    run("suite", CI_NODE_INDEX="1")
    run("suite", CI_NODE_INDEX="2")
    run("merge")
    total = sum(len(json.loads(path.read_text())["cases"]) for path in tmp_path.glob("shard-*"))
    junit = (tmp_path / jobs["merge"]["artifacts"]["reports"]["junit"]).read_text()
    assert f'tests="{total}" failures="0"' in junit
