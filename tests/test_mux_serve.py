"""`serve mux` refuses hostile input in bounded memory, while its other sockets go on."""

import json
import re
import socket
import struct
import subprocess
from pathlib import Path

import pytest

TEXT, BINARY, CLOSE, PING, FINAL = 0x01, 0x02, 0x08, 0x09, 0x80
UPGRADE = (
    b"GET /api/remote.mux HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n"
    b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nCookie: a=b; wireproof=admitted\r\n\r\n"
)
MEGABYTE = b" " * 1_000_000


def header(first_byte, length):
    """With a mask of zeros, so that the payload goes as it is."""
    if length < 126:
        return struct.pack("!BB4x", first_byte, 0x80 | length)
    if length < 65536:
        return struct.pack("!BBH4x", first_byte, 0xFE, length)
    return struct.pack("!BBQ4x", first_byte, 0xFF, length)


def message(payload, opcode=TEXT):
    return header(FINAL | opcode, len(payload)) + payload


def open_message(stream, steps):
    call = {"endpoint": "fixture/run", "payload": {"args": {"steps": steps}}}
    return message(json.dumps({"type": "open", "streamId": stream, **call}).encode())


class Client:
    def __init__(self, port, request=UPGRADE):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.input = self.socket.makefile("rb")
        self.socket.sendall(request)
        self.status = self.input.readline()[9:12]
        while self.input.readline().strip():
            pass

    def receive(self):
        """A frame, or a close code. Only short messages are expected."""
        first, length = self.input.read(2)
        payload = self.input.read(length)
        if first == FINAL | PING:
            self.socket.sendall(message(payload, PING + 1))
            return self.receive()
        return int.from_bytes(payload[:2]) if first == FINAL | CLOSE else json.loads(payload)


@pytest.fixture
def host(program):
    listen = ["--listen", "ws://127.0.0.1:0", "--limit", "heartbeatMs=600000"]
    with subprocess.Popen([program, "serve", "mux", *listen], stdout=subprocess.PIPE) as process:
        process.port = int(re.search(rb":(\d+)", process.stdout.readline())[1])
        yield process
        process.terminate()


def peak_bytes(process):
    return 1024 * int(
        re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
    )


DEEP = b'{"type":"item","streamId":"a","value":' + b"[" * 100_000 + b"]" * 100_000 + b"}"
HOSTILE = {
    "invalid UTF-8": ([message(b'"\xff"')], 1007),
    "binary": ([message(b"{}", BINARY)], 1003),
    "nested 100,000 deep": ([message(DEEP)], 1008),
    "100 MB": ([header(FINAL | TEXT, 100_000_000), *[MEGABYTE] * 100], 1009),
    "100 MB announced": ([header(FINAL | TEXT, 100_000_000)], 1009),
    "100 MB of fragments": ([header(TEXT, 0), *[header(0, 1_000_000), MEGABYTE] * 100], 1009),
    "unmasked": ([b"\x81\x02{}"], 1002),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_input_closes_only_its_own_socket(host, name):
    pieces, code = HOSTILE[name]
    bystander = Client(host.port)
    bystander.socket.sendall(open_message("a", [["yield", 1], ["wait", "go"]]))
    assert bystander.receive()["value"] == 1
    before = peak_bytes(host)

    hostile = Client(host.port)
    for piece in pieces:
        hostile.socket.sendall(piece)
    assert hostile.receive() == code

    bystander.socket.sendall(open_message("b", [["open", "go"]]))
    assert {bystander.receive()["streamId"], bystander.receive()["streamId"]} == {"a", "b"}
    assert peak_bytes(host) - before < 40_000_000


def test_a_message_right_behind_the_upgrade_is_not_lost(host):
    client = Client(host.port, UPGRADE + open_message("a", []))
    assert client.receive() == {"type": "end", "streamId": "a"}


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        (b"/api/remote.mux", b"/api/remote.mux?x=1", b"101"),
        (b"/api/remote.mux", b"/", b"404"),
        (b"=admitted", b"=admitted2", b"401"),
        (b"Host: localhost", b"Host: localhost\r\nOrigin: http://localhost", b"101"),
        (b"Host: localhost", b"Host: localhost\r\nOrigin: http://localhost:1", b"403"),
        (b"Upgrade: websocket\r\n", b"", b"400"),
        (b"GET /api", b"\x16\x03\x01", b""),
    ],
)
def test_the_upgrade_is_checked(host, old, new, status):
    assert Client(host.port, UPGRADE.replace(old, new)).status == status
    assert Client(host.port).status == b"101"


def test_shutting_down_closes_with_1001(host):
    client = Client(host.port)
    host.terminate()
    assert client.receive() == 1001
