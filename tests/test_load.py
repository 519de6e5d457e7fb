"""`serve` under many connections, and beside a client that never reads."""

import json
import re
import resource
import socket
import struct
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

CONNECTIONS = 1000
CALLS = 10
SERVER = {"serverId": "00000000-0000-4000-8000-000000000001"}


def cbor(value):
    if isinstance(value, int):
        return b"\x1a" + struct.pack(">I", value)
    size = struct.pack(">I", len(value))
    if isinstance(value, str):
        return b"\x7a" + size + value.encode()
    if isinstance(value, list):
        return b"\x9a" + size + b"".join(map(cbor, value))
    return b"\xba" + size + b"".join(cbor(key) + cbor(member) for key, member in value.items())


def frame(message):
    payload = cbor(message)
    return struct.pack(">I", len(payload)) + payload


def call(request_id, member, *arguments):
    body = {"serviceId": "fixture", "member": member, "args": list(arguments)}
    return frame({"type": "request", "id": request_id, "target": SERVER, "call": body})


def read_frame(stream):
    header = stream.read(4)
    return header + stream.read(struct.unpack(">I", header)[0])


def text_message(message):
    # Padded, so that the 16-bit length is always the shortest form.
    payload = json.dumps(message).encode().ljust(126)
    return b"\x81\xfe" + struct.pack(">H", len(payload)) + bytes(4) + payload


def read_text_message(stream):
    while True:
        opcode, size = stream.read(2)
        payload = stream.read(size)
        if opcode == 0x81:
            return json.loads(payload)


def run_stream(stream_id, *steps):
    opening = {"type": "open", "streamId": stream_id, "endpoint": "fixture/run"}
    return text_message({**opening, "payload": {"args": {"steps": steps}}})


class Server:
    def __init__(self, process, path, sockets):
        self.process, self.path, self.sockets = process, path, sockets

    def connect(self, greeting):
        client = self.sockets.enter_context(socket.socket(socket.AF_UNIX))
        client.connect(str(self.path))
        client.settimeout(60)
        client.sendall(greeting)
        return client, self.sockets.enter_context(client.makefile("rb"))

    def pi_client(self):
        client, stream = self.connect(frame({"type": "hello", "version": 8}))
        assert b"serverId" in read_frame(stream)
        return client, stream

    def mux_client(self):
        client, stream = self.connect(
            b"GET /api/remote.mux HTTP/1.1\r\nHost: localhost\r\nCookie: wireproof=admitted\r\n"
            b"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        )
        assert b" 101 " in stream.readline()
        while stream.readline().strip():
            pass
        return client, stream

    def peak_mebibytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) >> 10
        print(f"peak memory: {peak} MiB")
        return peak


@pytest.fixture
def serve(program, tmp_path):
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    @contextmanager
    def start(*arguments):
        command = [program, "serve", *arguments, "--listen", f"unix:{tmp_path}/s"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process, ExitStack() as sockets:
            sockets.callback(process.terminate)
            process.stdout.readline()
            yield Server(process, tmp_path / "s", sockets)

    return start


def test_pi_answers_every_call_of_a_thousand_connections(serve, cli):
    with serve("pi") as server:
        clients = [server.pi_client() for _ in range(CONNECTIONS)]
        for n, (client, _) in enumerate(clients):
            client.sendall(b"".join(call(f"{n}.{i}", "wait", "go") for i in range(CALLS)))
        server.pi_client()[0].sendall(call("open", "open", "go"))
        wire = b"".join(read_frame(stream) for _, stream in clients for _ in range(CALLS))
        assert server.peak_mebibytes() < 200
    ids = [json.loads(line)["id"] for line in cli("decode", "pi-server", stdin=wire).stdout.split()]
    assert ids == [f"{n}.{i}" for n in range(CONNECTIONS) for i in range(CALLS)]


def test_mux_keeps_ten_thousand_streams_in_order(serve):
    with serve("mux", "--limit", "heartbeatMs=600000") as server:
        clients = [server.mux_client() for _ in range(CONNECTIONS)]
        for n, (client, _) in enumerate(clients):
            steps = (["yield", n], ["wait", "go"], ["yield", "after"])
            client.sendall(b"".join(run_stream(str(i), *steps) for i in range(CALLS)))
        heard = [[read_text_message(stream) for _ in range(CALLS)] for _, stream in clients]
        server.mux_client()[0].sendall(run_stream("open", ["open", "go"]))
        for n, (_, stream) in enumerate(clients):
            heard[n] += [read_text_message(stream) for _ in range(2 * CALLS)]
            for i in range(CALLS):
                own = [each.get("value", "end") for each in heard[n] if each["streamId"] == str(i)]
                assert own == [n, "after", "end"]
        assert server.peak_mebibytes() < 200


def test_a_client_that_never_reads_neither_grows_nor_stalls_the_server(serve):
    with serve("pi") as server:
        deaf, _ = server.pi_client()
        deaf.settimeout(0.5)
        with pytest.raises((TimeoutError, ConnectionError)):
            for i in range(100_000):
                deaf.sendall(call(str(i), "fill", 1 << 16))
        client, stream = server.pi_client()
        client.sendall(call("1", "echo", "still here"))
        assert b"still here" in read_frame(stream)
        assert server.peak_mebibytes() < 200
