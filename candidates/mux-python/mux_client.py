"""A small client of the Remote stream mux, on the `websockets` package."""

import asyncio
import itertools
import json
import math
from collections.abc import AsyncIterator
from typing import Any, NoReturn

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

ABSENT = object()
"""The value of an item that has none."""

Frame = dict[str, Any]


class RemoteError(Exception):
    """The host failed the stream."""

    def __init__(self, code: str, message: str, details: dict[str, Any]) -> None:
        super().__init__(message)
        self.code = code
        self.details = details


class CarrierError(Exception):
    """The socket was lost, or could not be opened."""


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def _has_fields(value: object, /, **types: type) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == types.keys()
        and all(isinstance(value[key], wanted) for key, wanted in types.items())
    )


def parse_host_frame(message: str | bytes) -> Frame:
    """Raises ValueError unless the message is a frame that a host may send."""
    if not isinstance(message, str):
        raise ValueError("a binary message")
    try:
        frame: Frame = json.loads(message, parse_constant=_refuse_constant)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    if _has_fields(frame, type=str, streamId=str):
        is_valid = frame["type"] in ("item", "end")
    elif _has_fields(frame, type=str, streamId=str, value=object):
        is_valid = frame["type"] == "item"
    else:
        is_valid = (
            _has_fields(frame, type=str, streamId=str, error=dict)
            and frame["type"] == "error"
            and _has_fields(frame["error"], code=str, message=str, details=dict)
        )
    if not is_valid or not frame["streamId"]:
        raise ValueError("not a host frame")
    return frame


def _is_lossless(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value) and (value != 0 or math.copysign(1, value) > 0)
    if isinstance(value, list):
        return all(map(_is_lossless, value))
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_lossless(part) for key, part in value.items())
    return value is None or isinstance(value, int | str)


class Stream:
    """One call: iterate over it for the downlink."""

    def __init__(self, client: "Client", stream_id: str) -> None:
        self._client = client
        self._id = stream_id
        self._frames: asyncio.Queue[Frame] = asyncio.Queue()
        self._can_send = True
        self._is_disposed = False

    def send(self, value: object = ABSENT) -> None:
        if not self._can_send:
            raise ValueError("the uplink is closed")
        if value is not ABSENT and not _is_lossless(value):
            raise ValueError("not lossless JSON")
        self._client.write("item", self._id, **({} if value is ABSENT else {"value": value}))

    def end(self) -> None:
        if self._can_send:
            self._can_send = False
            self._client.write("end", self._id)

    def dispose(self) -> None:
        if self._id in self._client.live:
            self._client.write("cancel", self._id)
        self._is_disposed = True
        self.deliver({"type": "end"})

    def deliver(self, frame: Frame) -> None:
        self._frames.put_nowait(frame)
        if frame["type"] != "item":
            self._can_send = False
            self._client.live.pop(self._id, None)

    async def __aiter__(self) -> AsyncIterator[object]:
        while True:
            frame = await self._frames.get()
            if self._is_disposed or frame["type"] == "end":
                return
            if frame["type"] == "error":
                raise RemoteError(**frame["error"])
            if frame["type"] == "lost":
                raise CarrierError
            yield frame.get("value", ABSENT)


class Client:
    """One socket. Once it is lost, every stream fails, new ones included."""

    def __init__(self, url: str) -> None:
        self.live: dict[str, Stream] = {}
        self._ids = itertools.count(1)
        self._outgoing: asyncio.Queue[str] = asyncio.Queue()
        self._is_lost = False
        self._task = asyncio.create_task(self._run(url))

    def open(self, endpoint: str, args: dict[str, object]) -> Stream:
        stream_id = str(next(self._ids))
        stream = self.live[stream_id] = Stream(self, stream_id)
        self.write("open", stream_id, endpoint=endpoint, payload={"args": args})
        if self._is_lost:
            self._lose()
        return stream

    def close(self) -> None:
        self._task.cancel()

    def write(self, kind: str, stream_id: str, **fields: object) -> None:
        self._outgoing.put_nowait(json.dumps({"type": kind, "streamId": stream_id, **fields}))

    def _lose(self) -> None:
        self._is_lost = True
        for stream in list(self.live.values()):
            stream.deliver({"type": "lost"})

    async def _run(self, url: str) -> None:
        try:
            async with (
                connect(url, proxy=None, ping_interval=None) as socket,
                asyncio.TaskGroup() as tasks,
            ):
                writer = tasks.create_task(self._write_all(socket))
                await self._read_all(socket)
                writer.cancel()
        except* (OSError, WebSocketException):
            pass  # The streams' readers learn of it.
        finally:
            self._lose()

    async def _write_all(self, socket: ClientConnection) -> None:
        while True:
            await socket.send(await self._outgoing.get())

    async def _read_all(self, socket: ClientConnection) -> None:
        async for message in socket:
            try:
                frame = parse_host_frame(message)
            except ValueError:
                self._lose()
                await socket.close(4002)
                return
            if frame["streamId"] in self.live:
                self.live[frame["streamId"]].deliver(frame)
