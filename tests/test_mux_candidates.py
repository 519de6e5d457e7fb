"""The mux suite on the reference, on the makers' dsh and on the Python client."""

import json
import os
import subprocess
from collections import Counter

import pytest


def outcomes(cases, prefix):
    return Counter(case["outcome"] for name, case in cases.items() if name.startswith(prefix))


def test_the_reference_passes_every_case(judge, reference):
    cases = judge("mux/*", *reference)
    for prefix, fewest in [("mux/frame/", 200), ("mux/host/", 60), ("mux/client/", 30)]:
        assert outcomes(cases, prefix).keys() == {"pass"}
        assert outcomes(cases, prefix)["pass"] >= fewest


def test_the_makers_host_client_and_parsers_agree_with_the_rules(judge, root):
    folder = root / "candidates/dsh"
    known = ["--known-failures", folder / "known-failures.txt"]
    cases = judge("mux/*", *known, "--", folder / "adapter", timeout=300)
    others = {name: case["outcome"] for name, case in cases.items() if case["outcome"] != "pass"}
    assert others.pop("mux/host/after-invalid/open") == "known-failure"
    for side in ("client", "host"):
        assert others.pop(f"mux/frame/{side}/json/escaped-key-after-its-twin") == "known-failure"
    assert all("/encode/" in name and outcome == "skip" for name, outcome in others.items())


def test_the_python_client_passes(judge, root):
    cases = judge("mux/client/*", "mux/frame/host/*", "--", root / "candidates/mux-python/adapter")
    assert outcomes(cases, "mux/client/").keys() == {"pass"}
    assert outcomes(cases, "mux/frame/").keys() == {"pass", "skip"}


@pytest.mark.parametrize("stop", ["end of input", "SIGTERM"])
def test_the_dsh_adapter_leaves_nothing_behind(root, tmp_path, stop):
    with subprocess.Popen(
        root / "candidates/dsh/adapter",
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        start_new_session=True,
    ) as adapter:
        adapter.stdin.write(b'{"id":1,"op":"mux-host.decode","hex":"7b7d"}\n')
        adapter.stdin.flush()
        assert "error" in json.loads(adapter.stdout.readline())
        assert list(tmp_path.iterdir())
        if stop == "SIGTERM":
            adapter.terminate()
            adapter.wait()
    assert not list(tmp_path.iterdir())
    with pytest.raises(ProcessLookupError):
        os.killpg(adapter.pid, 0)
