"""Each package, installed outside the checkout. `make dist-check` builds them first."""

import json
import os
import re
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


def shell(script, folder, path=""):
    environment = {**os.environ, "PATH": f"{path}{os.environ['PATH']}"}
    del environment["WIREPROOF"]
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


def check_program(folder, bin_folder):
    script = """
        wireproof run --json report.json -- wireproof adapter
        wireproof fuzz pi-codec --time 3 -- wireproof adapter
    """
    assert shell("command -v wireproof", folder, f"{bin_folder}:") == f"{bin_folder}/wireproof\n"
    shell(script, folder, f"{bin_folder}:")
    report = json.loads((folder / "report.json").read_text())
    assert report["counts"]["pass"] == len(report["cases"]) >= 1900


def test_tarball(root, tmp_path):
    shell(f"tar -xf {root}/dist/*.tar.gz --strip-components=1", tmp_path)
    versions = re.findall(r"GLIBC_2\.(\d+)", shell("readelf -V bin/wireproof", tmp_path))
    assert max(map(int, versions)) <= 35
    check_program(tmp_path, tmp_path / "bin")


@pytest.mark.parametrize("source", ["{}/dist/*.whl", "git+file://{}"], ids=["wheel", "git"])
def test_pip(root, tmp_path, source):
    shell(f"{sys.executable} -m venv v; v/bin/pip install pytest {source.format(root)}", tmp_path)
    check_program(tmp_path, tmp_path / "v/bin")
    output = shell("v/bin/pytest -v --wireproof='v/bin/wireproof adapter' -k tag/0", tmp_path)
    assert "pi/cbor/decode/tag/0 PASSED" in output


def test_cmake_package(root, tmp_path):
    script = f"""
        cmake --install {root}/build --prefix installed
        mv installed moved
        export CC=clang-19 CXX=clang++-19
        cmake -S {root}/packaging/example -B build -DCMAKE_PREFIX_PATH=$PWD/moved
        cmake --build build
        ctest --test-dir build --verbose
    """
    output = shell(script, tmp_path)
    assert re.search(r"frames/pi/frame/encode/\S+ \.* +Passed", output)
    assert "[       OK ] Frames.pi/frame/decode/length/0 " in output
    assert "Done 2000 runs" in output


def test_googletest_outcomes(root, noisy, my_cases, tmp_path):
    (tmp_path / "known").write_text("mine/known\nmine/rejects\nmine/gone\n")
    (tmp_path / "mine.cpp").write_text("""
        #include <harness/runner/gtest.h>
        int main(int argc, char** argv) {
          testing::InitGoogleTest(&argc, argv);
          wireproof::register_google_tests("My",
            {{argv[1], argv[2]}, {"mine"}, "known", {argv[3]}});
          return RUN_ALL_TESTS();
        }
    """)
    libraries = f"{root}/build/libwireproof.a -lgtest -lfmt -lsimdjson -lpugixml"
    shell(f"clang++-19 -std=c++23 -I {root} mine.cpp {libraries} -o mine", tmp_path)
    output = shell(f"! ./mine {' '.join(noisy)} {my_cases}", tmp_path)
    assert {name: word for word, name in re.findall(r"(\w+) +] My\.(\S+) \(", output)} == {
        "mine/passes": "OK",
        "mine/rejects": "FAILED",
        "mine/fails": "FAILED",
        "mine/crashes": "FAILED",
        "mine/known": "SKIPPED",
        "mine/skipped": "SKIPPED",
        "known_failures": "FAILED",
    }
