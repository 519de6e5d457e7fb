"""`record` and `check`, and each pi client against the other side's server."""

import contextlib
import re
import socket
import stat
import threading

import pytest
from peers import UPSTREAM, Role, converse, interrupt, listening

ADAPTER = str(UPSTREAM / "adapter")


def recorder(program, protocol, listen, server, trace):
    return listening(
        program, "record", protocol, "--listen", listen, "--connect", server, "--out", trace
    )


@pytest.fixture(scope="module")
def recorded(program, tmp_path_factory):
    """The trace of upstream's client talking to upstream's server."""
    folder = tmp_path_factory.mktemp("trace")
    server, tap, trace = f"unix:{folder}/pi.sock", f"unix:{folder}/tap.sock", folder / "pi.trace"
    with Role(ADAPTER, "pi-server", server), recorder(program, "pi", tap, server, trace) as proxy:
        with Role(ADAPTER, "pi-client", tap) as client:
            converse(client)
        status, output = interrupt(proxy)
    assert status == 0 and "on 1 connection: 0 errors" in output
    return trace


def test_our_client_works_with_upstreams_server(program, tmp_path):
    url = f"unix:{tmp_path}/pi.sock"
    with Role(ADAPTER, "pi-server", url), Role([program, "adapter"], "pi-client", url) as client:
        converse(client)


def test_upstreams_client_works_with_our_server(program, tmp_path):
    url = f"unix:{tmp_path}/pi.sock"
    with listening(program, "serve", "pi", "--listen", url), Role(ADAPTER, "pi-client", url) as one:
        converse(one)


def test_a_real_conversation_passes_and_is_private(cli, recorded):
    text = recorded.read_text()
    for word in ('"attachment"', '"subscribe"', '"service_update"', '"cancel"'):
        assert word in text
    assert stat.S_IMODE(recorded.stat().st_mode) == 0o600
    assert "0 errors, 0 warnings" in cli("check", recorded).stdout


@pytest.mark.parametrize("role", ["pi-server", "pi-client"])
def test_it_replays_for_either_side(cli, recorded, reference, tmp_path, role):
    script = tmp_path / "new-folder/bug.script"
    cli("check", recorded, "--replay", role, "--out", script)
    assert stat.S_IMODE(script.stat().st_mode) == 0o600
    for candidate in (reference, ["--", ADAPTER]):
        assert "1 passed" in cli("run", "replay/bug", "--vectors", script, *candidate).stdout
    assert (
        "File exists" in cli("check", recorded, "--replay", role, "--out", script, status=2).stderr
    )


def alter(trace, path, mark, old, new):
    lines = trace.read_text().split("\n")
    index = next(i for i, line in enumerate(lines) if mark in line)
    lines[index] = re.sub(old, new, lines[index], count=1)
    path.write_text("\n".join(lines))
    return index + 1


@pytest.mark.parametrize(
    ("mark", "old", "new", "blame"),
    [
        ('"result":"s1"', '"id":"', '"id":"x', "server breaks pi.server.one-response"),
        ('"type":"cancel"', '"sessionId":"', '"sessionId":"x', "client breaks pi.client.cancel"),
        ('"service_update"', '"update":', '"data":', "server breaks pi.envelope.service-update"),
        ('"hello"', ":8", ":7", "client breaks pi.client.hello"),
    ],
)
def test_one_altered_message_is_blamed(cli, recorded, tmp_path, mark, old, new, blame):
    path = tmp_path / "altered.trace"
    line = alter(recorded, path, mark, old, new)
    assert cli("check", path, status=1).stdout.startswith(f"{path}:{line}: error: the {blame}: ")


def test_a_recorded_fault_becomes_a_case_that_a_correct_peer_passes(cli, judge, recorded, tmp_path):
    path = tmp_path / "altered.trace"
    alter(recorded, path, '"result":"s1"', '"id":"', '"id":"x')
    for role in ("pi-server", "pi-client"):
        cli("check", path, "--replay", role, "--out", tmp_path / f"{role}.script", status=1)
    cases = judge("replay/*", "--vectors", tmp_path, "--", ADAPTER)
    assert [case["outcome"] for case in cases.values()] == ["pass", "pass"]
    assert '"id":"xrequest-2"' in (tmp_path / "pi-client.script").read_text()


# Upstream's client, but every cancel goes out with the server as its target.
WRONG_CANCEL = """
import net from "node:net";
import { ClientMessageDecoder, encodeClientMessage } from "@earendil-works/pi-protocol";
const write = net.Socket.prototype.write;
net.Socket.prototype.write = function (chunk, ...rest) {
  const [sent] = typeof chunk === "string" ? [] : new ClientMessageDecoder().push(chunk);
  if (sent?.type !== "cancel") return write.call(this, chunk, ...rest);
  const target = { serverId: sent.target.serverId };
  return write.call(this, encodeClientMessage({ ...sent, target }), ...rest);
};
await import("./main.mjs");
"""


def test_a_faulty_client_fails_the_replay_of_its_fault(cli, recorded, reference, tmp_path):
    path, script = tmp_path / "altered.trace", tmp_path / "bug.script"
    alter(recorded, path, '"type":"cancel"', '"sessionId":"', '"sessionId":"x')
    cli("check", path, "--replay", "pi-client", "--out", script, status=1)
    run = ("run", "replay/bug", "--vectors", script)
    cli(*run, *reference)
    faulty = ("--", "node", "--input-type=module", "-e", WRONG_CANCEL)
    assert "pi.client.cancel" in cli(*run, *faulty, status=1, cwd=UPSTREAM).stdout


def test_a_trace_as_people_save_it_gives_the_same_result(cli, recorded):
    clean = recorded.read_bytes()
    messy = b"\xef\xbb\xbf" + clean.replace(b"\n", b" \r\n\r\n ").rstrip()
    assert cli("check", "-", stdin=messy).stdout == cli("check", "-", stdin=clean).stdout


MUX_TRACE = b"""role mux-host
c1> raw "7b"
c1< ping "00ff"
c1< close 1008
"""


def test_a_trace_that_is_cut_anywhere_still_opens(cli, recorded):
    text = recorded.read_bytes()
    for size in range(text.index(b"c1< accept"), len(text), 97):
        cli("check", "-", stdin=text[:size])
    for size in range(MUX_TRACE.index(b"c1< ping"), len(MUX_TRACE)):
        assert "the server" not in cli("check", "-", stdin=MUX_TRACE[:size], status=1).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "holds no events"),
        (b"role pi-server\r> close\r", "-:1: lines end in a lone CR"),
        (b"> {}\n", '-:1: a "role" line'),
        (b"role pi-server\n> $hello\n", "-:2: a trace has no variables"),
        (b"role pi-server\nuse handshake\n", '-:2: "use" has no place'),
        (b"role pi-server\n> {\n> close\n", "-:2: bad JSON"),
    ],
)
def test_what_is_no_trace_is_refused(cli, text, message):
    assert message in cli("check", "-", stdin=text, status=2).stderr


def test_any_bytes_pass_unchanged_and_a_kill_loses_none(cli, program, tmp_path):
    # A frame with a long head, then a header over the limit and more than any buffer holds.
    sent = bytes.fromhex("000000021800") + bytes(range(255, -1, -1)) * 12_000
    trace = tmp_path / "noise.trace"
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        proxy = recorder(program, "pi", f"unix:{tmp_path}/tap", url, trace)
        with socket.socket(socket.AF_UNIX) as client, proxy:
            client.connect(f"{tmp_path}/tap")
            threading.Thread(target=client.sendall, args=(sent,)).start()
            with server.accept()[0] as far, far.makefile("rb") as arriving:
                assert arriving.read(len(sent)) == sent
    assert bytes.fromhex("".join(re.findall(r'raw "(\w+)"', trace.read_text()))) == sent
    assert "the client breaks" in cli("check", trace, status=1).stdout


def test_record_keeps_an_existing_file_and_says_when_the_server_is_absent(cli, program, tmp_path):
    tap, absent, trace = f"unix:{tmp_path}/tap", f"unix:{tmp_path}/absent", tmp_path / "a.trace"
    with recorder(program, "pi", tap, absent, trace) as proxy:
        with socket.socket(socket.AF_UNIX) as client, contextlib.suppress(ConnectionError):
            client.connect(f"{tmp_path}/tap")
            assert client.recv(1) == b""
        status, output = interrupt(proxy)
    assert status == 2 and f"cannot connect to {absent}" in output
    again = cli("record", "pi", "--listen", tap, "--connect", absent, "--out", trace, status=2)
    assert "File exists" in again.stderr


def test_a_mux_host_passes_through_the_proxy_and_replays(cli, program, reference, tmp_path):
    trace, cookie = tmp_path / "mux.trace", tmp_path / "cookie"
    cookie.write_text("wireproof=admitted")
    with (
        listening(program, "serve", "mux", "--listen", "ws://127.0.0.1:0") as host,
        recorder(program, "mux", "ws://127.0.0.1:0", host.url, trace) as proxy,
    ):
        cli("run", "mux/host/*", "--connect", proxy.url, "--cookie-file", cookie)
        status, live = interrupt(proxy)
    assert status == 1 and "by the client" in live and "by the server" not in live
    assert "admitted" not in trace.read_text()
    for role in ("mux-host", "mux-client"):
        script = tmp_path / f"{role}.script"
        said = cli("check", trace, "--replay", role, "--out", script, status=1).stdout
        assert said.split("Rules broken:")[1] == live.split("Rules broken:")[1]
    cli("run", "replay/*", "--vectors", tmp_path, *reference)


def test_a_client_may_reconnect_hundreds_of_times_in_one_case(cli, reference, tmp_path):
    turns = "".join(f"k{i} use handshake\nk{i} use hangsUp\n" for i in range(600))
    script = tmp_path / "again.script"
    script.write_text(f"role pi-client\ncase again\nrules pi.client.hello\ndeliver whole\n{turns}")
    cli("run", "again", "--vectors", script, *reference)
