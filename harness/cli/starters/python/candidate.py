"""The calls into your library. What is left out here is skipped, so start with one line.

A value is None, a bool, int, float, str or bytes, or a list or dict of values. `limits` holds
only the limits that differ from their defaults.
"""

from collections.abc import Callable
from typing import Any

Limits = dict[str, int]

# TODO: import your library, and name it for the reports.
NAME = "my-library"

# TODO: the exceptions with which it refuses input. Any other counts as a crash.
REFUSALS: tuple[type[Exception], ...] = ()

# TODO: decoders of the layers pi-cbor, mux-client and mux-host.
DECODERS: dict[str, Callable[[bytes, Limits], Any]] = {
    # "pi-cbor": lambda data, limits: mylib.decode_cbor(data),
}

# TODO: new decoders of the layers pi-frame, pi-client and pi-server. Each has push(chunk), which
# returns a list of values, and end().
STREAM_DECODERS: dict[str, Callable[[Limits], Any]] = {
    # "pi-frame": lambda limits: mylib.FrameDecoder(),
}

# TODO: encoders of any of those layers.
ENCODERS: dict[str, Callable[[Any, Limits], bytes]] = {
    # "pi-cbor": lambda value, limits: mylib.encode_cbor(value),
}

# TODO: the limits that you pass on to the library: maxDepth, maxContainerLength, maxByteLength
# and maxFrameLength.
CAPABILITIES: list[str] = []

# Later: the operations of a role, such as "pi-server.start" and "pi-server.stop". Each takes the
# request and a function that sends an event, and returns the reply's fields.
OPERATIONS: dict[str, Callable[[dict[str, Any], Callable[[Any], None]], dict[str, Any]]] = {}
