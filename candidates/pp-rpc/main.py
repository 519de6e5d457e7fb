"""Wireproof adapter for pp-rpc-protocol. It speaks pi version 1: only CBOR and framing apply."""

import json
import struct
import sys
from typing import Any

from pi_protocol import CborError, FrameDecoder, FrameError, decode_cbor, encode_cbor, encode_frame

LIMITS = {
    "maxDepth": "max_depth",
    "maxContainerLength": "max_container_length",
    "maxByteLength": "max_byte_length",
    "maxFrameLength": "max_frame_length",
}
HIGHEST = {"max_depth": 512, "max_container_length": 2**32 - 1, "max_byte_length": 2**32 - 1}
OPERATIONS = ["pi-cbor.decode", "pi-cbor.encode", "pi-frame.decode", "pi-frame.encode"]


def from_notation(notation: Any) -> Any:
    match notation:
        case {"$float": bits}:
            return struct.unpack(">d", bytes.fromhex(bits))[0]
        case {"$bytes": digits}:
            return bytes.fromhex(digits)
        case {"$cbor": digits}:
            return decode_cbor(bytes.fromhex(digits), **HIGHEST)
        case {"$map": entries}:
            return {key: from_notation(value) for key, value in entries}
        case list():
            return [from_notation(element) for element in notation]
    return notation


def to_notation(value: Any) -> Any:
    match value:
        case float():
            return {"$float": struct.pack(">d", value).hex()}
        case bytes():
            return {"$bytes": value.hex()}
        case dict():
            return {"$map": [[key, to_notation(member)] for key, member in value.items()]}
        case list():
            return [to_notation(element) for element in value]
    return value


def feed(decoder: FrameDecoder, step: str | None) -> dict[str, Any]:
    try:
        if step is None:
            decoder.end()
            return {"items": []}
        return {"items": to_notation(decoder.push(bytes.fromhex(step)))}
    except FrameError as error:
        return {"error": str(error)}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    limits = {LIMITS[name]: limit for name, limit in request.get("limits", {}).items()}
    match request["op"]:
        case "hello":
            capabilities = [*OPERATIONS, *LIMITS, "cbor-values"]
            return {"protocol": 1, "name": "pp-rpc-protocol 0.2.0", "capabilities": capabilities}
        case "pi-cbor.decode":
            value = decode_cbor(bytes.fromhex(request["hex"]), **limits)
            if request.get("cborValues"):
                return {"value": {"$cbor": encode_cbor(value, **HIGHEST).hex()}}
            return {"value": to_notation(value)}
        case "pi-cbor.encode":
            return {"hex": encode_cbor(from_notation(request["value"]), **limits).hex()}
        case "pi-frame.decode":
            decoder = FrameDecoder(**limits)
            return {"steps": [feed(decoder, step) for step in request["steps"]]}
        case "pi-frame.encode":
            return {"hex": encode_frame(from_notation(request["value"])).hex()}
    raise NotImplementedError(request["op"])


for line in sys.stdin.buffer:
    request = json.loads(line)
    try:
        reply = answer(request)
    except CborError as error:
        reply = {"error": str(error)}
    except Exception as error:
        reply = {"crash": repr(error)}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
