"""decode, list, explain and serve."""

import json
import signal
import socket
import stat
import subprocess

import pytest

HELLO = bytes.fromhex("00000015 a2 6474797065 6568656c6c6f 6776657273696f6e 08")
HELLO_JSON = '{"type":"hello","version":8}\n'


def test_decode_takes_hex_a_file_or_standard_input(cli, tmp_path):
    (tmp_path / "two").write_bytes(HELLO * 2)
    assert cli("decode", "pi-client", "--hex", HELLO.hex(" ").upper()).stdout == HELLO_JSON
    assert cli("decode", "pi-client", tmp_path / "two").stdout == HELLO_JSON * 2
    assert cli("decode", "pi-client", stdin=HELLO).stdout == HELLO_JSON


@pytest.mark.parametrize(
    ("layer", "wire", "last_line"),
    [
        ("pi-cbor", b"", "byte 0 breaks pi.cbor.single-item"),
        ("pi-client", HELLO + HELLO[:-1] + b"\xf7", "byte 49 breaks pi.cbor.simple"),
        ("pi-client", HELLO + HELLO[:-1], "byte 49 breaks pi.frame.truncated"),
        ("pi-server", HELLO, "byte 4 breaks pi.envelope.server-hello"),
    ],
)
def test_decode_points_at_the_first_bad_byte(cli, layer, wire, last_line):
    output = cli("decode", layer, "--hex", wire.hex(), status=1).stdout
    assert output.splitlines()[-1].startswith(last_line)


def test_decode_prints_each_message_as_it_comes(program):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program, "decode", "pi-client"], bufsize=0, **pipes) as decoder:
        decoder.stdin.write(HELLO)
        assert decoder.stdout.readline().decode() == HELLO_JSON


@pytest.mark.parametrize("layer", ["pi-cbor", "pi-client"])
def test_decode_refuses_endless_input(cli, layer):
    assert "breaks pi." in cli("decode", layer, "/dev/zero", status=1).stdout


def test_decode_keeps_text_from_steering_the_terminal(cli):
    assert cli("decode", "pi-cbor", "--hex", "64 1b 7f c29b").stdout == '"\\u001b\\u007f\\u009b"\n'


def test_decode_takes_limits(cli):
    assert (
        "pi.cbor.depth"
        in cli("decode", "pi-cbor", "--hex", "8100", "--limit", "maxDepth=0", status=1).stdout
    )
    assert (
        "no limit" in cli("decode", "pi-cbor", "--hex", "00", "--limit", "depth=0", status=2).stderr
    )


def test_every_listed_rule_and_kind_of_case_is_explained(cli):
    rules = [json.loads(line) for line in cli("list", "--rules", "--json").stdout.splitlines()]
    assert rules[0]["statement"] in cli("explain", rules[0]["id"]).stdout
    cases = [json.loads(line) for line in cli("list", "--json").stdout.splitlines()]
    tag = next(case for case in cases if case["rules"] == ["pi.cbor.no-tags"])
    assert "<- a tag" in cli("explain", tag["id"]).stdout
    script = next(case for case in cases if case["kind"] == "script")
    assert f"case {script['id']}" in cli("explain", script["id"]).stdout
    cli("explain", "nothing", status=2)


@pytest.mark.parametrize("family", [socket.AF_UNIX, socket.AF_INET])
def test_serve_answers_and_cleans_up(cli, program, tmp_path, family):
    path = tmp_path / "s"
    url = f"unix:{path}" if family == socket.AF_UNIX else "tcp://127.0.0.1:0"
    with subprocess.Popen(
        [program, "serve", "pi", "--listen", url], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip().rsplit(":", 1)[1]
            with socket.socket(family) as client:
                client.connect(address if family == socket.AF_UNIX else ("127.0.0.1", int(address)))
                client.sendall(HELLO)
                assert '"version":8' in cli("decode", "pi-server", stdin=client.recv(999)).stdout
            assert family != socket.AF_UNIX or stat.S_IMODE(path.stat().st_mode) == 0o600
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
    assert not path.exists()


def test_serve_replaces_no_file_and_stays_on_this_machine(cli, tmp_path):
    (tmp_path / "taken").write_text("mine")
    cli("serve", "pi", "--listen", f"unix:{tmp_path}/taken", status=2)
    assert (tmp_path / "taken").read_text() == "mine"
    assert (
        "--allow-remote"
        in cli("serve", "pi", "--listen", "tcp://elsewhere.invalid:0", status=2).stderr
    )
