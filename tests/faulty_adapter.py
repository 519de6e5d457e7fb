"""The reference behind a proxy that misbehaves on one input: faulty_adapter.py PROGRAM HOW HEX."""

import json
import os
import subprocess
import sys
import threading

program, how, trigger = sys.argv[1:]
reference = subprocess.Popen([program, "adapter"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

for line in sys.stdin.buffer:
    request = json.loads(line)
    if trigger in (request.get("hex"), request["op"]):
        print("last words \x1b[2J <b>&", file=sys.stderr, flush=True)
        if how == "die":
            os.abort()
        if how == "hang":
            threading.Event().wait()
        while how == "flood":
            sys.stdout.write("x" * 65536)
        replies = {
            "accept": {"value": 0},
            "panic": {"crash": "oh"},
            "stray": {"id": -1},
            "shrug": {},
        }
        reply = replies.get(how, {"url": how})
        print(json.dumps({"id": request["id"], **reply}), flush=True)
        continue
    reference.stdin.write(line)
    reference.stdin.flush()
    sys.stdout.buffer.write(reference.stdout.readline())
    sys.stdout.flush()
