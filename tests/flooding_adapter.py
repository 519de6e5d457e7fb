"""A pi client with no measure: flooding_adapter.py HOW. It floods when told to connect."""

import json
import socket
import sys

how = sys.argv[1]
NOISE = json.dumps({"event": "noise", "text": "x" * 1_000_000})


def connect(path):
    client = socket.socket(socket.AF_UNIX)
    client.connect(path)
    return client


for line in sys.stdin:
    request = json.loads(line)
    reply = {"id": request["id"]}
    if request["op"] == "hello":
        reply |= {"protocol": 1, "name": how, "capabilities": ["pi-client.start"]}
    if request["op"] == "pi-client.start":
        path = request["url"].removeprefix("unix:")
    if request["op"] != "pi-client.connect" or how == "after-answering":
        print(json.dumps(reply), flush=True)
    if request["op"] != "pi-client.connect":
        continue
    if how == "connections":
        clients = [connect(path) for _ in range(513)]
        assert clients[-1].recv(1) == b""
        sys.exit("connection 513 was closed")
    while True:
        print(NOISE)
