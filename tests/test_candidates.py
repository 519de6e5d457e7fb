"""Candidates that crash, hang, flood or are no adapter at all, and the real ones."""

import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def tags(tmp_path):
    """Five vectors, mine/0 to mine/4, whose inputs are c000 to c400."""
    common = {"layer": "pi-cbor", "op": "decode", "rules": ["pi.cbor.no-tags"], "reason": "A tag."}
    lines = [{"id": f"mine/{i}", "verdict": "reject", "hex": f"c{i}00", **common} for i in range(5)]
    path = tmp_path / "tags.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return ["mine/*", "--vectors", path]


@pytest.fixture
def faulty(root, program):
    return lambda *how: ["--", sys.executable, root / "tests/faulty_adapter.py", program, *how]


def outcomes(cases):
    return [case["outcome"] for case in cases.values()]


@pytest.mark.parametrize(
    ("how", "outcome", "cause"),
    [
        ("accept", "fail", "accepted an invalid input"),
        ("die", "crash", "killed by signal 6"),
        ("panic", "crash", "it crashed: oh"),
        ("stray", "crash", "no waiting request"),
        ("shrug", "crash", '"value" is missing'),
        ("flood", "crash", "a line of over"),
        ("hang", "timeout", "did not answer"),
    ],
)
def test_one_bad_case_gets_its_outcome_and_the_run_goes_on(
    judge, tags, faulty, how, outcome, cause
):
    timeout = 2 if how == "hang" else 30
    cases = judge(*tags, "--timeout", timeout, *faulty(how, "c200"), status=1)
    assert outcomes(cases) == ["pass", "pass", outcome, "pass", "pass"]
    assert cause in cases["mine/2"]["defect"]["message"]
    assert "last words \\u001b[2J" in cases["mine/2"]["defect"]["stderr"]


def test_a_failure_explains_itself_and_its_command_reruns_it(cli, tags, faulty):
    output = cli("run", *tags, *faulty("accept", "c200"), status=1).stdout
    for part in [
        "FAIL mine/2",
        "pi.cbor.no-tags",
        "expected  rejected",
        "actual    0",
        "c2 00  <- a tag",
    ]:
        assert part in output
    assert "\x1b" not in output
    command = output.split("  rerun     ")[1].splitlines()[0]
    rerun = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (rerun.returncode, rerun.stdout.splitlines()[-1]) == (1, "0 passed, 1 failed")


def test_fail_fast_skips_the_rest(judge, tags, faulty):
    cases = judge(*tags, "--fail-fast", *faulty("accept", "c100"), status=1)
    assert outcomes(cases) == ["pass", "fail", "skip", "skip", "skip"]


def test_a_candidate_that_answers_nothing_ends_the_run_early(judge):
    hello = json.dumps({"id": 0, "protocol": 1, "name": "x", "capabilities": ["pi-cbor.decode"]})
    deaf = ["--", "sh", "-c", f"echo '{hello}'; exec cat 3>&1 >/dev/null"]
    cases = judge("pi/cbor/decode/tag/*", "--timeout", 0.25, "--jobs", 1, *deaf, status=1)
    assert outcomes(cases).count("timeout") == 20
    assert list(cases.values())[-1]["note"] == "20 timeouts in a row ended the run"


def test_a_server_that_dies_is_a_crash(judge, faulty):
    cases = judge("pi/server/cancel/*", "--fail-fast", *faulty("die", "pi-server.stop"), status=1)
    assert outcomes(cases).count("crash") == 1


def test_a_candidate_cannot_aim_wireproof_at_another_machine(judge, faulty):
    # A name under .invalid never resolves, so even a broken guard would reach nothing.
    elsewhere = faulty("tcp://elsewhere.invalid:1", "pi-server.start")
    cases = judge("pi/server/cancel/*", "--fail-fast", *elsewhere, status=1)
    [defect] = [case["defect"] for case in cases.values() if "defect" in case]
    assert "not a Unix socket or a loopback address" in defect["message"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_no_child_or_socket_outlives_a_signal(program, tmp_path, ending):
    news = tmp_path / "news"
    os.mkfifo(news)
    hello = json.dumps({"id": 0, "protocol": 1, "name": "x", "capabilities": ["pi-client.start"]})
    stubborn = (
        f"trap '' TERM; read a; echo '{hello}'; read b; sleep 60 & echo $$ $! $b >{news}; wait"
    )
    command = [program, "run", "pi/client/*", "--jobs", "1", "--", "sh", "-c", stubborn]
    with subprocess.Popen(command) as run:
        shell, sleeper, request = news.read_text().split(" ", 2)
        socket = Path(json.loads(request)["url"].removeprefix("unix:"))
        assert socket.is_socket()
        exits = [os.pidfd_open(int(pid)) for pid in (shell, sleeper)]
        run.send_signal(ending)
        assert run.wait() == -ending
    assert all(select.select([each], [], [], 10)[0] for each in exits)
    assert not socket.parent.exists()


def test_upstream_passes_the_pi_suite(judge, root):
    folder = root / "candidates/pi-npm"
    cases = judge(
        "pi/*", "--known-failures", folder / "known-failures.txt", "--", folder / "adapter"
    )
    assert outcomes(cases).count("pass") >= 1580
    assert "skip" not in outcomes(cases)
