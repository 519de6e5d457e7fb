"""Real servers and clients for the tests of --connect, record and check."""

import contextlib
import json
import signal
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UPSTREAM = ROOT / "candidates/pi-npm"
SERVER_ID = "00000000-0000-4000-8000-000000000001"
SERVER = {"serverId": SERVER_ID}
STOCK_SERVER = """
import { TestServerHost } from "@earendil-works/pi-server/testing";
import { createUnixServer } from "@earendil-works/pi-server/unix";
const path = process.argv[1];
await createUnixServer(new TestServerHost(), { path, serverId: crypto.randomUUID() }).start();
console.log(`listening on unix:${path}`);
"""


@contextlib.contextmanager
def listening(*command, **options):
    """Runs a program that prints "listening on URL", and sets the process's `url`."""
    with subprocess.Popen(map(str, command), stdout=subprocess.PIPE, text=True, **options) as child:
        try:
            child.url = child.stdout.readline().split()[2]
            yield child
        finally:
            child.kill()


def stock_server(path):
    return listening("node", "--input-type=module", "-e", STOCK_SERVER, path, cwd=UPSTREAM)


def interrupt(process):
    """Gives the exit status and the rest of the output."""
    process.send_signal(signal.SIGINT)
    output = process.stdout.read()
    return process.wait(), output


def exact(value):
    if isinstance(value, dict):
        return {"$map": [[key, exact(member)] for key, member in value.items()]}
    return [exact(item) for item in value] if isinstance(value, list) else value


class Role(contextlib.AbstractContextManager):
    """One role of an adapter, driven by hand."""

    def __init__(self, command, role, url):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, text=True, bufsize=1, **pipes)
        self.role, self.lines = role, []
        self.do("start", url=url, limits={}, **SERVER)

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def do(self, op, **fields):
        print(json.dumps({"id": 1, "op": f"{self.role}.{op}", **fields}), file=self.process.stdin)
        assert "crash" not in self.take(id=1)

    def take(self, **wanted):
        while True:
            for line in self.lines:
                if wanted.items() <= line.items():
                    self.lines.remove(line)
                    return line
            self.lines.append(json.loads(self.process.stdout.readline()))

    def call(self, name, target, service, member, *args):
        call = {"serviceId": service, "member": member, "args": list(args)}
        self.do("call", name=name, target=target, value=exact(call))

    def result(self, name, *call):
        self.call(name, *call)
        ending = self.take(name=name)
        assert ending["event"] == "result"
        return ending.get("value")


def converse(client):
    """Attaches, subscribes and cancels, against a pi server with the fixture."""
    client.do("connect")
    client.take(event="connected")
    client.result("attach", SERVER, "pi.session-management", "attach", "s1")
    client.do("route")
    route = dict(client.take(event="route")["value"]["$map"])
    assert client.result("where", route, "fixture", "where") == "s1"
    client.do("subscribe", name="news", target=route, service="news", mode="singleton")
    client.take(event="result", name="news")
    client.result("publish", SERVER, "fixture", "publish", "news", 2)
    for sequence in (1, 2):
        assert ["sequence", sequence] in client.take(event="update")["value"]["$map"]
    client.do("unsubscribe", name="news")
    client.take(event="unsubscribed")
    client.call("wait", route, "fixture", "wait", "never")
    client.result("started", SERVER, "fixture", "wait", "started:never")
    client.do("abort", name="wait")
    client.take(event="failed", name="wait")
    client.result("detach", SERVER, "pi.session-management", "detach")
    client.call("fail", SERVER, "fixture", "fail", "service_not_found")
    assert client.take(event="failed", name="fail")["code"] == "service_not_found"
    client.do("disconnect")
    client.take(event="disconnected")
