"""The manual: its commands work, its links lead somewhere, and what it quotes is current."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"^    ((?:echo \S+ \| |build/)?(?:wireproof|pytest) .*?)(?:  +#.*)?$", re.M)

# These are synopses, or need a finding, a login, an engine or a real candidate and have tests of
# their own. Here only their options are checked.
NEEDS_MORE = re.compile(r"FILE|ADAPTER|--fuzzer|--token-file|^build/wireproof fuzz|candidates/")

# The same commands, with less to do.
SHORTCUTS = [
    (r"--time \d+", "--time 0.2"),
    (r"--count \d+", "--count 60"),
    (r"export 'pi/\*'", "export pi/frame/encode"),
    (r"run (?=--connect)", "run pi/server/handshake "),
    (r"run (?=--)", "run pi/frame/encode "),
    (r"run '(\w+/)\*'(?! --vectors)", r"run '\1*' --shard 1/100"),
    (r"'pi/cbor/\*'", "pi/cbor/decode/tag"),
    (r"^pytest", f"{sys.executable} -m pytest -p wireproof.plugin"),
]
FILES = {
    "adapter": b"#!/bin/sh\nexec wireproof adapter\n",
    "my-adapter": b"#!/bin/sh\nexec wireproof adapter\n",
    "known-failures.txt": b"",
    "frame.json": b'{"type":"cancel","streamId":"a"}',
    "capture.bin": b"\0\0\0\x15\xa2\x64type\x65hello\x67version\x08",
}


class Reader:
    """Types a page's commands in a new folder. Every address becomes a socket of its own."""

    def __init__(self, program, folder, servers):
        self.servers = servers
        # A socket's path must be short.
        self.sockets = servers.enter_context(tempfile.TemporaryDirectory())
        path = f"{Path(program).resolve().parent}:{os.environ['PATH']}"
        environment = {"PATH": path, "PYTHONPATH": str(ROOT / "python"), "WIREPROOF": "wireproof"}
        self.options = {"cwd": folder, "env": environment, "text": True}
        for name, content in FILES.items():
            (folder / name).write_bytes(content)
            (folder / name).chmod(0o755)

    def type(self, command):
        for pattern, replacement in SHORTCUTS:
            command = re.sub(pattern, replacement, command)
        command = re.sub(r"(?<=--connect )\S+", lambda url: self.start_server(url[0]), command)
        command = re.sub(r"(?<=--listen )\S+", lambda url: self.new_address(url[0]), command)
        if "--listen" not in command:
            self.run(command)
            return
        with self.listening(command) as url:
            if " record " in command:
                self.run(f"wireproof run 'pi/server/call-shape/*' --shard 1/99 --connect {url}")

    def run(self, command):
        done = subprocess.run(command, shell=True, capture_output=True, **self.options)
        assert done.returncode == 0, f"{command}\n{done.stdout[-2000:]}{done.stderr}"

    def new_address(self, url):
        if url.startswith("unix:"):
            return f"unix:{self.sockets}/{len(os.listdir(self.sockets))}"
        return f"{url.partition(':')[0]}://127.0.0.1:0"

    def start_server(self, url):
        command = f"wireproof serve pi --listen {self.new_address(url)}"
        return self.servers.enter_context(self.listening(command))

    @contextmanager
    def listening(self, command):
        with subprocess.Popen(shlex.split(command), stdout=subprocess.PIPE, **self.options) as run:
            try:
                yield re.search(r"(unix|tcp|ws):[^\s,]+", run.stdout.readline())[0]
            finally:
                run.send_signal(signal.SIGINT)
                output = run.stdout.read()
        assert run.returncode == 0, f"{command}\n{output}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if COMMAND.search(page.read_text())], ids=lambda page: page.stem
)
def test_commands(cli, program, tmp_path, page):
    with ExitStack() as servers:
        reader = Reader(program, tmp_path, servers)
        for command in COMMAND.findall(page.read_text()):
            if NEEDS_MORE.search(command):
                offered = re.findall(r"--[\w-]+", cli(command.split()[1], "--help").stdout)
                assert set(re.findall(r"--[\w-]+", command.partition(" -- ")[0])) <= set(offered)
            else:
                reader.type(command)


def test_the_python_example(program, tmp_path):
    [code] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/test-frameworks.md").read_text(), re.S
    )
    (tmp_path / "test_codec.py").write_text(code)
    with ExitStack() as servers:
        Reader(program, tmp_path, servers).type("pytest -k frame/encode")


def test_the_failure_in_the_readme(cli, tmp_path):
    """The adapter replays the Go codec's two answers."""
    hello = {"id": 0, "protocol": 1, "name": "picodec", "capabilities": ["pi-cbor.decode"]}
    replies = [hello, {"id": 1, "value": {"": 1}}]
    lines = "".join(f"read _; echo '{json.dumps(reply)}'\n" for reply in replies)
    (tmp_path / "adapter").write_text(f"#!/bin/sh\n{lines}read _\n")
    (tmp_path / "adapter").chmod(0o755)
    output = cli("run", "pi/cbor/decode/key/null", "--", "./adapter", status=1, cwd=tmp_path).stdout
    failure = re.sub(r"\S+ run pi/", "wireproof run pi/", output.partition("\n\n")[0])
    assert f"```text\n{failure}\n```" in (ROOT / "README.md").read_text()


def test_the_rules_page_is_current(program):
    page = subprocess.check_output([sys.executable, ROOT / "packaging/rules_page.py", program])
    assert (ROOT / "docs/rules.md").read_bytes() == page, "run `make rules-page`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
