"""The pytest plugin, run as a user runs it, and the CTest function."""

import os
import re
import shlex
import subprocess
import sys

import pytest


@pytest.fixture
def run_pytest(root, program, tmp_path):
    def run(*arguments, status):
        command = [sys.executable, "-m", "pytest", "-p", "wireproof.plugin", "-v", *arguments]
        settings = {"WIREPROOF": program, "PYTHONPATH": str(root / "python")}
        environment = {"PATH": os.environ["PATH"], "COLUMNS": "200", **settings}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def declare(tmp_path, my_cases):
    def write(command, known="mine/known  # later\n"):
        (tmp_path / "known").write_text(known)
        options = f"cases=['mine'], vectors=[{my_cases!r}], known_failures='known'"
        text = f"from wireproof import Candidate\nmine = Candidate({command!r}, {options})\n"
        (tmp_path / "test_mine.py").write_text(text)

    return write


def results(output):
    return dict(re.findall(r"^test_mine.py::mine::(\S+) ([A-Z]+)", output, re.MULTILINE))


def test_outcomes_one_adapter_and_last_failed(declare, run_pytest, noisy, tmp_path):
    counted = ["sh", "-c", f"echo started >> starts; exec {shlex.join(noisy)}"]
    declare(counted, known="mine/known  # later\nmine/rejects\nmine/gone\n")
    output = run_pytest(status=1)
    assert results(output) == {
        "known-failures-are-current": "FAILED",
        "mine/passes": "PASSED",
        "mine/rejects": "FAILED",
        "mine/fails": "FAILED",
        "mine/crashes": "FAILED",
        "mine/known": "XFAIL",
        "mine/skipped": "SKIPPED",
    }
    assert "[XPASS(strict)]" in output and "mine/gone matches no case" in output
    assert "expected  false" in output and "\x1b" not in output
    assert (tmp_path / "starts").read_text() == "started\n"
    again = run_pytest("--lf", "-x", "-k", "pi.cbor.single-item or pi.cbor.definite", status=1)
    assert results(again) == {"mine/fails": "FAILED"}


def test_xdist(declare, run_pytest, noisy):
    declare(noisy)
    assert "2 failed, 3 passed, 1 skipped, 1 xfailed" in run_pytest("-n", "2", status=1)


def test_only_skips_are_no_success(declare, run_pytest, noisy):
    declare(noisy)
    assert "nothing was judged" in run_pytest("-k", "skipped", status=1)
    run_pytest("-k", "skipped or mine/known", status=0)


def test_the_command_line_names_a_candidate(run_pytest, program):
    output = run_pytest(
        f"--wireproof={program} adapter", "-k", "pi.cbor.no-tags and not encode", status=0
    )
    assert "wireproof::pi/cbor/decode/tag/0 PASSED" in output and "pi/server/" not in output


def test_an_adapter_that_does_not_start_is_an_error(declare, run_pytest):
    declare(["false"])
    output = run_pytest(status=1)
    assert "is not a working adapter" in output and "7 errors" in output


def test_ctest(root, program, noisy, my_cases, tmp_path):
    (tmp_path / "known").write_text("mine/known\n")
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(mine NONE)
        enable_testing()
        include({root}/cmake/wireproof-ctest.cmake)
        wireproof_add_tests(my CASES mine/* VECTORS {my_cases} KNOWN_FAILURES known
                            COMMAND {" ".join(noisy)})
    """)
    build = tmp_path / "build"
    configure = ["cmake", "-S", tmp_path, "-B", build, f"-DWIREPROOF_PROGRAM={program}"]
    subprocess.run(configure, check=True)
    output = subprocess.run(["ctest", "--test-dir", build], capture_output=True, text=True).stdout
    assert dict(re.findall(r"Test +#\d+: my/mine/(\w+) \.+[ *]+(\w+)", output)) == {
        "passes": "Passed",
        "rejects": "Passed",
        "fails": "Failed",
        "crashes": "Failed",
        "known": "Passed",
        "skipped": "Skipped",
    }
