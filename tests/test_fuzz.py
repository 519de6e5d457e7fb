"""Campaigns through an adapter, and `repro`."""

import json
import signal
import subprocess
import sys

import pytest

TRUE = b"\x00\xf5"  # an input of pi-cbor and pi-codec


@pytest.fixture
def faulty(root, program):
    adapter = root / "tests/fuzzers/narrow_adapter.py"
    return lambda *faults: ["--", sys.executable, adapter, program, *faults]


@pytest.fixture
def fuzz(cli, tmp_path):
    """Runs a seeded campaign, and gives its output and its findings."""

    def run(target, runs, *arguments, status, jobs=1):
        out = tmp_path / "out"
        words = ["fuzz", target, "--seed", 1, "--runs", runs, "-j", jobs, "--out", out, *arguments]
        return cli(*words, status=status).stdout, sorted((out / "findings").iterdir())

    return run


def case_of(finding):
    return json.loads(finding.read_text().splitlines()[-1])


@pytest.mark.parametrize(
    ("target", "runs"),
    [
        ("pi-codec", 3000),
        ("mux-codec", 2000),
        ("pi-server", 4),
        ("pi-client", 4),
        ("mux-host", 4),
        ("mux-client", 4),
    ],
)
def test_the_reference_has_no_finding(fuzz, reference, tmp_path, target, runs):
    assert fuzz(target, runs, *reference, status=0, jobs=3)[1] == []
    record = json.loads((tmp_path / "out/campaign.json").read_text())
    assert record["executions"] == runs
    assert record["samples"][-1]["coverage"] > 0


def test_the_second_job_keeps_its_inputs_small(fuzz, program, tmp_path):
    logged = ["--", "sh", "-c", f'tee {tmp_path}/$$.log | "$0" adapter', program]
    fuzz("pi-cbor", 2000, *logged, status=0, jobs=2)
    longest = [
        max(len(json.loads(line).get("hex", "")) // 2 for line in log.read_text().splitlines())
        for log in tmp_path.glob("*.log")
    ]
    assert len(longest) == 2
    assert 0 < min(longest) <= 256 < max(longest)


@pytest.mark.parametrize(("later", "status"), [('exec "$@"', 1), ("exit 3", 2)])
def test_what_only_another_job_meets_is_reported(cli, program, faulty, tmp_path, later, status):
    first_is_right = f'mkdir {tmp_path}/first && exec "$0" adapter; {later}'
    adapter = ["--", "sh", "-c", first_is_right, program, *faulty("tag")[1:]]
    options = ["--jobs", 2, "--seed", 1, "--runs", 20_000, "--out", tmp_path / "out"]
    done = cli("fuzz", "pi-cbor", *options, *adapter, status=status)
    assert ("pi.cbor.no-tags" in done.stdout) if status == 1 else ("status 3" in done.stderr)


def test_two_faults_give_small_findings_that_become_cases(fuzz, cli, faulty, reference, tmp_path):
    _, findings = fuzz("pi-cbor", 4000, *faulty("text", "tag"), status=1)
    by_rule = {case_of(finding)["rules"][0]: finding for finding in findings}
    assert sorted(by_rule) == ["pi.cbor.no-tags", "pi.cbor.utf8"]
    # Any one byte a hundred times is as small as it gets.
    assert case_of(by_rule["pi.cbor.utf8"])["hex"][:4] == "7864"
    assert len(set(case_of(by_rule["pi.cbor.utf8"])["value"])) == 1

    finding = by_rule["pi.cbor.utf8"]
    assert "it decoded another value" in cli("repro", finding, *faulty("text"), status=1).stdout
    cli("repro", finding, "--promote", tmp_path / "mine", *faulty("tag"), status=0)
    cli("run", "fuzz/*", "--vectors", tmp_path / "mine", *faulty("text"), status=1)
    cli("run", "fuzz/*", "--vectors", tmp_path / "mine", *reference, status=0)


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ("die", 1, "# outcome: crash"),
        ("hang", 1, "# outcome: timeout"),
        ("flaky", 1, "# reproduced: 10 of 20 times"),
        ("memory", 0, "its peak memory grew too much"),
    ],
)
def test_each_kind_of_failure_is_pinned_on_its_input(
    fuzz, cli, faulty, reference, tmp_path, fault, status, words
):
    (tmp_path / "out/corpus").mkdir(parents=True)
    (tmp_path / "out/corpus/true").write_bytes(TRUE)
    candidate = ["--timeout", 2 if fault == "hang" else 10, *faulty(fault)]
    output, [finding] = fuzz("pi-cbor", 3, *candidate, status=status)
    assert words in finding.read_text()
    assert "\x1b" not in finding.read_text() + output
    assert case_of(finding)["hex"] == "f5"
    cli("repro", finding, *candidate, status=1)
    cli("repro", finding, *reference, status=0)


def test_a_stateful_finding_is_a_short_script(fuzz, cli, faulty, reference):
    _, [finding] = fuzz("pi-server", 2, *faulty("server-id"), status=1)
    script = finding.read_text().split("\nrole pi-server\n")[1]
    assert len(script.splitlines()) < 25
    cli("repro", finding, *faulty("server-id"), status=1)
    cli("repro", finding, *reference, status=0)


def test_a_known_fault_does_not_hide_the_next(fuzz, cli, faulty, tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("fuzz/pi-cbor/*/pi.cbor.utf8/*  # cuts text\n")
    output, [finding] = fuzz(
        "pi-cbor", 4000, "--known-failures", known, *faulty("text", "tag"), status=1
    )
    assert "# cuts text" in output
    assert case_of(finding)["rules"] == ["pi.cbor.no-tags"]


def test_a_listed_case_makes_its_cause_known(fuzz, faulty, tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("pi/cbor/*tag*\n")
    output, findings = fuzz("pi-cbor", 2000, "--known-failures", known, *faulty("tag"), status=0)
    assert findings == []
    assert "KNOWN fuzz/pi-cbor/pi-cbor.decode/pi.cbor.no-tags/" in output


def test_a_killed_campaign_keeps_its_findings_and_resumes(
    fuzz, program, faulty, reference, tmp_path
):
    command = [program, "fuzz", "pi-cbor", "--out", tmp_path / "out", *faulty("tag")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as campaign:
        assert any(line.startswith("FOUND") for line in campaign.stdout)
        campaign.send_signal(signal.SIGKILL)
    output, findings = fuzz("pi-cbor", 1, *faulty("tag"), status=1)
    assert "resuming" in output and "STILL" in output
    output, kept = fuzz("pi-cbor", 1, *reference, status=0)
    assert "GONE" in output and kept == findings


def test_a_folder_serves_one_target(fuzz, cli, reference, tmp_path):
    fuzz("pi-cbor", 1, *reference, status=0)
    done = cli("fuzz", "pi-frame", "--out", tmp_path / "out", *reference, status=2)
    assert 'holds a campaign on "pi-cbor"' in done.stderr


def test_a_raw_input_shrinks_into_a_finding(cli, faulty, tmp_path):
    raw = tmp_path / "crash-1"
    raw.write_bytes(b"\x00\x83\x01\x78\x96" + b"z" * 150 + b"\xf6")
    cli("repro", raw, "--minimize", *faulty("text"), status=1)
    [finding] = tmp_path.glob("*.jsonl")
    assert case_of(finding)["value"] == "a" * 100

    finding.write_bytes(b"\xef\xbb\xbf" + finding.read_bytes().replace(b"\n", b"\r\n"))
    assert "No smaller" in cli("repro", finding, "--minimize", *faulty("text"), status=1).stdout
    assert "name the candidate" in cli("repro", finding, status=2).stderr


def test_upstream_reports_its_own_coverage(root):
    requests = [
        {"op": "coverage"},
        {"op": "pi-cbor.decode", "hex": "00", "limits": {}},
        {"op": "coverage"},
        {"op": "pi-cbor.decode", "hex": "c0", "limits": {}},
        {"op": "coverage"},
    ]
    adapter = root / "candidates/pi-npm/adapter"
    with subprocess.Popen(
        [adapter], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:
        replies = []
        for request in requests:
            print(json.dumps({"id": 0, **request}), file=node.stdin, flush=True)
            replies.append(json.loads(node.stdout.readline()))
    integer, tag = set(replies[2]["blocks"]), set(replies[4]["blocks"])
    assert integer & tag and integer - tag and tag - integer
