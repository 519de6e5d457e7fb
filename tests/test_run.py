"""Selecting cases, the user's own files, and known failures."""

import json
import os
import pty
import subprocess

import pytest

WRONG = {
    "id": "mine/wrong",
    "layer": "pi-cbor",
    "op": "decode",
    "rules": ["pi.cbor.no-tags"],
    "reason": "No codec can pass this.",
    "verdict": "reject",
    "hex": "0a",
}
RIGHT = {**WRONG, "id": "mine/right", "hex": "c10a"}
SCRIPT = """role pi-server
case mine/script
rules pi.server.bad-input
use handshake
> raw 00 00 00 01 ff
< {"type":"hello_error",...}
< close
"""


@pytest.fixture
def mine(tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / "a.jsonl").write_text(f"{json.dumps(RIGHT)}\n{json.dumps(WRONG)}\n")
    (folder / "b.script").write_text(SCRIPT)
    return folder


def test_the_reference_passes_everything(judge, reference):
    cases = judge(*reference)
    assert {case["outcome"] for case in cases.values()} == {"pass"}
    assert len(cases) >= 1900


def test_shards_part_the_selection(judge, reference):
    shards = [set(judge("pi/frame/*", "--shard", f"{i}/3", *reference)) for i in (1, 2, 3)]
    assert sum(map(len, shards)) == len(set.union(*shards))
    assert set.union(*shards) == set(judge("pi/frame", *reference))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nothing/*"], "no case matches"),
        (["--shard", "0/2"], "a shard is I/N"),
        (["--jobs", "0"], "not from 1"),
        (["--vectors", "nowhere"], "cannot read nowhere"),
        (["--known-failures", "nowhere"], "cannot read nowhere"),
        (["pi/frame/*", "--json", "/proc/nowhere/x"], "/proc/nowhere"),
    ],
)
def test_bad_arguments_cannot_be_judged(cli, reference, arguments, cause):
    assert cause in cli("run", *arguments, *reference, status=2).stderr


def test_skips_are_explained_and_judge_nothing(cli):
    hello = json.dumps({"id": 0, "protocol": 1, "name": "x", "capabilities": []})
    done = cli("run", "pi/cbor/*", "--", "sh", "-c", f"read a; echo '{hello}'; read b", status=2)
    assert "the adapter does not offer pi-cbor.decode" in done.stdout
    assert "nothing was judged" in done.stderr


def test_only_a_terminal_gets_colour(cli, program, reference):
    assert "\x1b" not in cli("run", "pi/frame/*", *reference).stdout
    ours, theirs = pty.openpty()
    subprocess.run(
        [program, "run", "pi/frame/*", *reference], stdout=theirs, env={"TERM": "xterm"}, check=True
    )
    assert b"\x1b[1;32m" in os.read(ours, 4096)


def test_files_as_people_save_them(judge, reference, mine, tmp_path):
    known = mine / "known.txt"
    known.write_text("# mine\nmine/wrong # why\n")
    arguments = ["mine/*", "--vectors", mine, "--known-failures", known, *reference]
    clean = {name: case["outcome"] for name, case in judge(*arguments).items()}
    assert clean == {"mine/right": "pass", "mine/wrong": "known-failure", "mine/script": "pass"}
    for path in mine.iterdir():
        lines = path.read_text().replace("c10a", "C1 0A").replace("01 ff", "01 FF").splitlines()
        path.write_bytes(("\ufeff" + "".join(f" \t{line}  \r\n\r\n" for line in lines)).encode())
    for name in ("a.jsonl", "b.script"):
        (mine / name).rename(mine / name.upper())
    assert {name: case["outcome"] for name, case in judge(*arguments).items()} == clean


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("x.jsonl", "\n{", "x.jsonl:2: bad JSON"),
        ("x.jsonl", json.dumps({**RIGHT, "hex": "c"}), 'x.jsonl:1: "c" at character 1'),
        ("x.jsonl", json.dumps({**RIGHT, "verdct": 1}), 'x.jsonl:1: unknown field "verdct"'),
        (
            "x.jsonl",
            json.dumps({**RIGHT, "verdict": "accept"}),
            "x.jsonl:1: an accepted vector needs",
        ),
        ("x.jsonl", json.dumps(RIGHT), "x.jsonl:1: the id mine/right is already taken"),
        ("x.script", "case x\n> raw zz", 'x.script:2: "zz"'),
        ("x.script", SCRIPT.encode("utf-16"), "x.script:1: the file is UTF-16"),
    ],
)
def test_a_malformed_file_gives_its_line_and_cause(cli, reference, mine, name, content, cause):
    if "taken" not in cause:
        (mine / "a.jsonl").unlink()
    (mine / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert cause in cli("run", "--vectors", mine, *reference, status=2).stderr


@pytest.mark.parametrize(
    ("listed", "complaint"),
    [
        ("mine/wrong\nmine/right\n", "UNEXPECTED-PASS mine/right"),
        ("mine/*\n", "UNEXPECTED-PASS mine/script"),
        ("mine/wrong\nmine/gone\n", "known.txt:3: mine/gone matches no case"),
        ("", "FAIL mine/wrong"),
    ],
)
def test_known_failures_are_strict_and_can_be_mended(cli, reference, mine, listed, complaint):
    known = mine / "known.txt"
    known.write_text("# keep me\n" + listed)
    arguments = ["run", "mine/*", "--vectors", mine, "--known-failures", known, *reference]
    output = cli(*arguments, status=1).stdout
    assert complaint in output
    mend = output.split("To make the list match this run: ")[1].splitlines()[0]
    subprocess.run(mend, shell=True, capture_output=True)
    cli(*arguments)
    assert known.read_text().startswith("# keep me\nmine/wrong")


def test_an_entry_outside_the_selection_is_not_stale(cli, reference, mine):
    (mine / "known.txt").write_text("mine/wrong\n")
    cli("run", "mine/right", "--vectors", mine, "--known-failures", mine / "known.txt", *reference)


def test_a_reason_needs_its_mark(cli, reference, tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("\npi/x because\n")
    assert "known.txt:2:" in cli("run", "--known-failures", known, *reference, status=2).stderr
