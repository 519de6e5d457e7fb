"""An adapter for a null-only CBOR decoder, all of whose text is markup and escape codes."""

import json
import os
import sys

NOISE = (
    '</script><img src=x onerror="document.title=1"><!-- ]]> & {{data}} \x1b[31m\x00\x9b\u202e'
    " ``` \\| [link](http://localhost/) **bold** 100%0A\r\n::error::forged\n```\n# heading\n"
    "##[error]forged \uffff"
)

ANSWERS = {
    "f6": {"value": None},
    "f4": {"value": NOISE},
    "f5": {"crash": NOISE},
    "c0": {"error": NOISE},
    "00": {"error": NOISE},
}

if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        os.write(2, bytes(range(256)) + NOISE.encode())
        hello = {"protocol": 1, "name": NOISE, "capabilities": ["pi-cbor.decode"]}
        reply = hello if request["op"] == "hello" else ANSWERS[request["hex"]]
        print(json.dumps({"id": request["id"], **reply}), flush=True)
