"""The reference behind a proxy with narrow faults: narrow_adapter.py PROGRAM FAULT..."""

import itertools
import json
import os
import subprocess
import sys
import threading

program, *faults = sys.argv[1:]
reference = subprocess.Popen([program, "adapter"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
turns = itertools.count()
hoard = []


def ask(request):
    reference.stdin.write(json.dumps(request).encode() + b"\n")
    reference.stdin.flush()
    return json.loads(reference.stdout.readline())


def cut_long_text(value):
    if isinstance(value, list):
        return [cut_long_text(item) for item in value]
    return value[:-1] if isinstance(value, str) and 100 <= len(value) < 200 else value


def answer(request):
    op = request["op"]
    if op == "pi-server.start" and "server-id" in faults:
        request["serverId"] = "11111111-1111-4111-8111-111111111111"
    reply = ask(request)
    if op == "pi-cbor.decode" and "value" in reply and "text" in faults:
        reply["value"] = cut_long_text(reply["value"])
    refuses_tag = op == "pi-cbor.decode" and "no-tags" in reply.get("error", "")
    if refuses_tag and request["hex"].startswith("c1") and "tag" in faults:
        return {"id": request["id"], "value": 0}
    if op == "pi-cbor.decode" and request["hex"] == "f5":
        if "die" in faults:
            print("Error: last words \x1b[2J\n# input: 00", file=sys.stderr, flush=True)
            os.abort()
        if "hang" in faults:
            threading.Event().wait()
        if "memory" in faults and not hoard:
            hoard.append(b"x" * (300 << 20))
        if "flaky" in faults and next(turns) % 2 == 0:
            reply["value"] = False
    return reply


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
