"""`run --connect`: servers that are right, wrong, absent, foreign and dying."""

import base64
import collections
import contextlib
import hashlib
import json
import os
import re
import socket
import threading

import pytest
from peers import listening, stock_server

SECRET = "MARKED-secret-7f3a9"
WELCOME = bytes.fromhex("00000044a3 6474797065 6568656c6c6f 6776657273696f6e 08 687365727665724964")
WELCOME += b"\x78\x2400000000-0000-4000-8000-000000000001"


def tally(cases):
    return collections.Counter(case["outcome"] for case in cases.values())


@contextlib.contextmanager
def fake_server(serve, scheme="tcp"):
    """Calls serve(connection, listener) for one connection at a time."""

    def accept_all():
        with contextlib.suppress(OSError):
            while True:
                with listener.accept()[0] as connection, contextlib.suppress(OSError):
                    serve(connection, listener)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept_all, daemon=True).start()
        yield f"{scheme}://127.0.0.1:{listener.getsockname()[1]}"
        with contextlib.suppress(OSError):
            listener.shutdown(socket.SHUT_RDWR)


def greet(connection, _listener=None):
    connection.recv(65536)
    connection.sendall(WELCOME)


def test_a_stock_upstream_server_passes(judge, tmp_path):
    with stock_server(tmp_path / "pi.sock") as server:
        cases = judge("--connect", server.url)
    passed = [name for name, case in cases.items() if case["outcome"] == "pass"]
    assert set(tally(cases)) == {"pass", "skip"}
    for part in ("pi/server/", "pi/envelope/", "pi/cbor/"):
        assert sum(name.startswith(part) for name in passed) >= 40
    assert not any(name.startswith("mux/") for name in cases)


def test_load_needs_a_flag_and_the_summary_counts_what_an_adapter_adds(cli, judge, program):
    with listening(program, "serve", "pi", "--listen", "tcp://127.0.0.1:0") as server:
        run = ("pi/envelope/client/decode/cost/*", "pi/client/*", "--connect", server.url)
        said = cli("run", "pi/server/handshake/*", *run).stdout
        loaded = tally(judge("--allow-load", *run))
    assert "--allow-load runs them" in said
    assert int(re.search(r"An adapter would unlock (\d+) more cases", said)[1]) > 100
    assert loaded["pass"] > 0


def test_a_mux_host_takes_its_cookie_from_a_file_or_the_environment(cli, judge, program, tmp_path):
    saved = tmp_path / "cookie.txt"
    saved.write_bytes(b"\xef\xbb\xbf\r\n Cookie: wireproof=admitted \r\n\r\n")
    with listening(program, "serve", "mux", "--listen", "ws://127.0.0.1:0") as host:
        refused = cli("run", "--connect", host.url, status=2)
        cases = judge("--connect", host.url, "--cookie-file", saved)
        environment = {**os.environ, "WIREPROOF_COOKIE": "wireproof=admitted"}
        cli("run", "mux/host/admission/*", "--connect", host.url, env=environment)
    assert "HTTP 401" in refused.stderr and "--cookie-file" in refused.stderr
    assert tally(cases)["pass"] > 200
    assert cases["mux/host/admission/no-cookie"]["outcome"] == "pass"


def test_a_lax_decoder_is_blamed_on_the_vectors_rule(cli):
    with fake_server(greet) as url:
        said = cli(
            "run", "pi/envelope/client-hello/decode/missing/version", "--connect", url, status=1
        ).stdout
    assert "pi.envelope.client-hello" in said


@pytest.mark.parametrize(
    "url", ["unix:{}/absent.sock", "tcp://127.0.0.1:{1}", "ws://127.0.0.1:{1}"]
)
def test_a_refused_connection(cli, tmp_path, url):
    with socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        url = url.replace("{}", "{0}").format(tmp_path, unlistened.getsockname()[1])
        assert f"cannot connect to {url}: " in cli("run", "--connect", url, status=2).stderr


@pytest.mark.parametrize(
    ("scheme", "answer", "message"),
    [
        ("tcp", b"HTTP/1.1 400 Bad Request\r\n\r\n", "does not answer as a pi server does"),
        ("tcp", b"", "does not answer as a pi server does"),
        ("ws", b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n", "HTTP 404"),
        ("ws", WELCOME, "no WebSocket upgrade"),
    ],
)
def test_a_server_that_speaks_something_else(cli, scheme, answer, message):
    def serve(connection, _):
        connection.recv(65536)
        connection.sendall(answer)

    with fake_server(serve, scheme) as url:
        assert message in cli("run", "--connect", url, status=2).stderr


def test_a_server_that_dies_midway_fails_one_case_and_ends_the_run(judge, tmp_path):
    def serve_once(connection, listener):
        listener.close()
        greet(connection)

    with fake_server(serve_once) as url:
        cases = judge("pi/server/handshake/*", "--connect", url, status=1)
    assert tally(cases) == {"crash": 1, "skip": len(cases) - 1}
    assert "the server went away during this case" in (tmp_path / "report.json").read_text()


def test_an_address_that_is_not_plainly_loopback_needs_a_flag(cli, tmp_path):
    """The guard goes by the text, so it refuses 127.1, which is this test's own server."""
    visits = []
    with fake_server(lambda *_: visits.append(1)) as url:
        url = url.replace("127.0.0.1", "127.1")
        record = ("record", "pi", "--listen", f"unix:{tmp_path}/tap", "--out", tmp_path / "trace")
        for command in (("run",), record):
            assert "add --allow-remote" in cli(*command, "--connect", url, status=2).stderr
        assert not visits
        cli("run", "--connect", url, "--allow-remote", status=2)
        assert visits


def blab(connection, _):
    """A host that logs anyone in, and repeats the whole upgrade request in a frame."""
    request = connection.recv(65536).decode()
    key = re.search(r"Sec-WebSocket-Key: (\S+)", request)
    if not key:
        cookie = f"Set-Cookie: session=cookie-{SECRET}; HttpOnly" if SECRET in request else "A: b"
        return connection.sendall(f"HTTP/1.1 303 See Other\r\n{cookie}\r\n\r\n".encode())
    digest = hashlib.sha1(f"{key[1]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode()).digest()
    connection.sendall(
        b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Accept: " + base64.b64encode(digest) + b"\r\n\r\n"
    )
    connection.recv(65536)
    error = {"code": "x", "message": " ".join(re.findall(r"\S*MARKED\S*", request)), "details": {}}
    frame = json.dumps({"type": "error", "streamId": "wireproof-roundtrip", "error": error})
    frame = frame.ljust(256).encode()
    connection.sendall(b"\x81\x7e" + len(frame).to_bytes(2, "big") + frame)
    return connection.recv(65536)


@pytest.mark.parametrize("variable", ["WIREPROOF_COOKIE", "WIREPROOF_TOKEN"])
def test_no_output_holds_a_secret(cli, program, tmp_path, variable):
    reports = [f"--{kind}={tmp_path}/out.{kind}" for kind in ("json", "junit")]
    environment = {**os.environ, variable: f"session={SECRET}"}
    trace = tmp_path / "out.trace"
    with fake_server(blab, "ws") as host:
        tap = ("--listen", "ws://127.0.0.1:0", "--connect", f"{host}/?key={SECRET}", "--out", trace)
        with listening(program, "record", "mux", *tap) as proxy:
            run = ("mux/host/invalid-frame/not-json", "--connect", f"{proxy.url}/?key=url-{SECRET}")
            done = cli("run", "-v", *reports, *run, env=environment, status=1)
            proxy.terminate()
            outputs = [done.stdout + done.stderr, proxy.stdout.read()]
    outputs += [cli("check", trace, status=1).stdout]
    outputs += [path.read_text() for path in tmp_path.glob("out.*")]
    assert len(outputs) == 6
    for output in outputs:
        assert "x" * len(SECRET) in output
        assert "MARKED" not in output
