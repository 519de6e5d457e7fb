"""Puts mux_client in front of Wireproof: the mux-client role and the host's frames."""

import asyncio
import json
import struct
import sys
from typing import Any

from mux_client import ABSENT, CarrierError, Client, RemoteError, Stream, parse_host_frame

CAPABILITIES = ["mux-client.start", "mux-host.decode", "uplink"]


def from_notation(value: Any) -> object:
    match value:
        case {"$float": bits}:
            return struct.unpack(">d", bytes.fromhex(bits))[0]
        case {"$bytes": digits}:
            return bytes.fromhex(digits)
        case {"$map": entries}:
            return {key: from_notation(part) for key, part in entries}
        case list():
            return [from_notation(part) for part in value]
    return value


def to_notation(value: object) -> object:
    match value:
        case float():
            return {"$float": struct.pack(">d", value).hex()}
        case dict():
            return {"$map": [[key, to_notation(part)] for key, part in value.items()]}
        case list():
            return [to_notation(part) for part in value]
    return value


def write(**line: object) -> None:
    print(json.dumps(line), flush=True)


async def report_downlink(name: str, stream: Stream) -> None:
    try:
        async for item in stream:
            write(
                event="item",
                stream=name,
                **({} if item is ABSENT else {"value": to_notation(item)}),
            )
        write(event="end", stream=name)
    except RemoteError as error:
        write(event="error", stream=name, code=error.code, value=to_notation(error.details))
    except CarrierError:
        write(event="lost", stream=name)


class Adapter:
    client: Client

    def __init__(self) -> None:
        self.streams: dict[str, Stream] = {}
        self.readers: list[asyncio.Task[None]] = []

    def handle(self, request: dict[str, Any]) -> dict[str, object]:
        name = request.get("stream", "")
        match request["op"]:
            case "hello":
                return {"protocol": 1, "name": "mux-python", "capabilities": CAPABILITIES}
            case "mux-host.decode":
                try:
                    frame = parse_host_frame(bytes.fromhex(request["hex"]).decode())
                except ValueError as error:
                    return {"error": str(error)}
                return {"value": to_notation(frame)}
            case "mux-client.start":
                self.client = Client(request["url"])
            case "mux-client.open":
                self.streams[name] = self.client.open("demo/feed", {"tag": name})
            case "mux-client.read":
                self.readers.append(asyncio.create_task(report_downlink(name, self.streams[name])))
            case "mux-client.send":
                try:
                    self.streams[name].send(from_notation(request.get("value", ABSENT)))
                    write(event="send", stream=name, ok=True)
                except ValueError:
                    write(event="send", stream=name, ok=False)
            case "mux-client.end":
                self.streams[name].end()
            case "mux-client.dispose":
                self.streams[name].dispose()
            case "mux-client.stop":
                while self.readers:
                    self.readers.pop().cancel()
                self.streams.clear()
                self.client.close()
        return {}


async def main() -> None:
    adapter = Adapter()
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        request = json.loads(line)
        write(id=request["id"], **adapter.handle(request))


if __name__ == "__main__":
    asyncio.run(main())
