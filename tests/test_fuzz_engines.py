"""The in-process targets under libFuzzer and AFL++. `make fuzzers` builds what these need."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
TARGETS = sorted(folder.name for folder in (ROOT / "corpus").iterdir() if folder.is_dir())


def test_every_target_has_a_corpus(cli):
    refusal = cli("fuzz", "none", status=2).stderr
    assert sorted(re.search(r"one of (.*)", refusal)[1].split(", ")) == TARGETS


@pytest.mark.parametrize("target", TARGETS)
def test_the_corpus_replays_under_the_sanitizers(target):
    inputs = list((ROOT / "corpus" / target).iterdir())
    done = subprocess.run(
        [ROOT / "build/sanitize/wireproof-libfuzzer", *inputs],
        env={**os.environ, "WIREPROOF_TARGET": target},
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stderr[-4000:]
    assert done.stderr.count("Executed ") == len(inputs)


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_a_seeded_campaign_finds_nothing(cli, tmp_path, engine):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/one").write_bytes(b"\x00\x81\x01")
    cli("fuzz", "pi-codec", "--engine", engine, "--seed", 1, "--runs", 1000, "--out", tmp_path)
    record = json.loads((tmp_path / "campaign.json").read_text())
    assert record["executions"] >= 1000
    assert record["samples"][-1]["coverage"] > 500


def build_example(folder, name, old="", new=""):
    """With the command of docs/fuzzing.md."""
    source = (ROOT / "fuzzers/native/frame_example.c").read_text()
    assert old in source
    (folder / f"{name}.c").write_text(source.replace(old, new))
    libraries = [ROOT / "build/libwireproof_fuzz.a", ROOT / "build/libwireproof.a"]
    flags = ["-g", "-O1", "-fsanitize=fuzzer,address,undefined", f"-I{ROOT}/fuzzers/native"]
    command = [
        "clang-19",
        *flags,
        f"{name}.c",
        *libraries,
        "-lfmt",
        "-lsimdjson",
        "-lpugixml",
        "-o",
        name,
    ]
    subprocess.run(command, cwd=folder, check=True)
    return folder / name


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return build_example(tmp_path_factory.mktemp("native"), "example")


def test_the_native_example_has_no_finding(cli, example, tmp_path):
    cli("fuzz", "pi-codec", "--fuzzer", example, "--seed", 1, "--runs", 3000, "--out", tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("self->length > self->limit", "self->length >= self->limit", "pi.frame."),
        pytest.param(
            "self->filled + taken)",
            "(self->filled + taken) % 256 + 1)",
            "heap-buffer-overflow",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_native_fault_is_found_and_promoted(cli, example, reference, tmp_path, old, new, words):
    broken = build_example(tmp_path, "broken", old, new)
    cli(
        "fuzz",
        "pi-frame",
        "--fuzzer",
        broken,
        "--seed",
        1,
        "--runs",
        1,
        "--out",
        tmp_path / "out",
        status=1,
    )
    finding = min((tmp_path / "out/findings").iterdir())
    assert words in cli("repro", finding, "--fuzzer", broken, status=1).stdout
    cli("repro", finding, "--fuzzer", example, "--promote", tmp_path / "mine", status=0)
    cli("run", "fuzz/*", "--vectors", tmp_path / "mine", *reference)
