"""Speaks Wireproof's adapter protocol for candidate.py. It needs no changes."""

import json
import struct
import sys
import threading
import traceback
from typing import Any

# Whatever the library prints goes to standard error, where it cannot pass for a reply.
REPLIES, sys.stdout = sys.stdout, sys.stderr

import candidate  # noqa: E402

HIGHEST_LIMITS = {"maxDepth": 512, "maxContainerLength": 2**32 - 1, "maxByteLength": 2**32 - 1}
SENDING = threading.Lock()

Fields = dict[str, Any]


def carry(calls: dict[str, Any], argument: Any) -> Any:
    """Deep and huge values travel through the library's own CBOR codec."""
    try:
        return calls["pi-cbor"](argument, HIGHEST_LIMITS)
    except candidate.REFUSALS as error:
        cause = "with every limit at its highest, pi-cbor refused a value that it must carry"
        raise RuntimeError(f"{cause}: {error}") from None


def from_notation(notation: Any) -> Any:
    match notation:
        case {"$float": bits}:
            return struct.unpack(">d", bytes.fromhex(bits))[0]
        case {"$bytes": digits}:
            return bytes.fromhex(digits)
        case {"$cbor": digits}:
            return carry(candidate.DECODERS, bytes.fromhex(digits))
        case {"$map": entries}:
            return {key: from_notation(value) for key, value in entries}
        case list():
            return [from_notation(element) for element in notation]
    return notation


def to_notation(value: Any) -> Any:
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return {"$float": struct.pack(">d", value).hex()}
        case bytes() | bytearray() | memoryview():
            return {"$bytes": value.hex()}
        case dict():
            return {"$map": [[str(key), to_notation(member)] for key, member in value.items()]}
        case list() | tuple():
            return [to_notation(element) for element in value]
    return f"<{type(value).__name__}>"


def write_value(value: Any, request: Fields) -> Any:
    if request.get("cborValues"):
        return {"$cbor": carry(candidate.ENCODERS, value).hex()}
    return to_notation(value)


def feed(decoder: Any, step: str | None) -> Fields:
    try:
        if step is None:
            decoder.end()
            return {"items": []}
        return {"items": list(decoder.push(bytes.fromhex(step)))}
    except candidate.REFUSALS as error:
        return {"error": str(error)}


def decode_stream(layer: str, request: Fields) -> Fields:
    decoder = candidate.STREAM_DECODERS[layer](request["limits"])
    steps = [feed(decoder, step) for step in request["steps"]]
    for step in steps:
        step["items"] = [write_value(item, request) for item in step.get("items", [])]
    return {"steps": steps}


def decode(layer: str, request: Fields) -> Fields:
    try:
        value = candidate.DECODERS[layer](bytes.fromhex(request["hex"]), request["limits"])
    except candidate.REFUSALS as error:
        return {"error": str(error)}
    return {"value": write_value(value, request)}


def encode(layer: str, request: Fields) -> Fields:
    value = from_notation(request["value"])
    try:
        return {"hex": candidate.ENCODERS[layer](value, request["limits"]).hex()}
    except candidate.REFUSALS as error:
        return {"error": str(error)}


CODEC_OPERATIONS = {
    **{f"{layer}.decode": decode for layer in candidate.DECODERS},
    **{f"{layer}.decode": decode_stream for layer in candidate.STREAM_DECODERS},
    **{f"{layer}.encode": encode for layer in candidate.ENCODERS},
}


def answer(request: Fields) -> Fields:
    operation = request["op"]
    if operation in CODEC_OPERATIONS:
        return CODEC_OPERATIONS[operation](operation.partition(".")[0], request)
    if operation != "hello":
        return candidate.OPERATIONS[operation](request, send)
    capabilities = [*CODEC_OPERATIONS, *candidate.OPERATIONS, *candidate.CAPABILITIES]
    if "pi-cbor" in candidate.DECODERS and "pi-cbor" in candidate.ENCODERS:
        capabilities.append("cbor-values")
    return {"protocol": 1, "name": candidate.NAME, "capabilities": capabilities}


def send(fields: Fields) -> None:
    with SENDING:
        print(json.dumps(fields), file=REPLIES, flush=True)


def main() -> None:
    if not CODEC_OPERATIONS and not candidate.OPERATIONS:
        sys.exit("Next: fill in a call marked TODO in candidate.py, then run this again.")
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            reply = answer(request)
        except Exception:
            reply = {"crash": traceback.format_exc(limit=-2)}
        send({"id": request["id"], **reply})


if __name__ == "__main__":
    main()
