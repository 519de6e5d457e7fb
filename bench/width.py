"""Prints the cost of each command on a usual input, and on one ten times as large."""

import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from measuring import ECHO, HELLO, PROGRAM, Cost, finish, measure, read_frame, request, start

Row = tuple[str, Cost]

# Accepts everything, so that any invalid input is a finding.
LAX_ADAPTER = """
import json, sys
for line in sys.stdin:
    hello = {"protocol": 1, "name": "lax", "capabilities": ["pi-cbor.decode"], "value": 0}
    print(json.dumps({"id": json.loads(line)["id"], **hello}), flush=True)
"""


def vector_rows(folder: Path, count: int) -> Iterator[Row]:
    mine, report = folder / "mine", folder / "report.json"
    selection = ["generated/*", "--vectors", str(mine)]
    yield (
        "vectors generate",
        measure(PROGRAM, "vectors", "generate", "--seed", 1, "--count", count, "--out", mine),
    )
    yield "vectors verify", measure(PROGRAM, "vectors", "verify", mine)
    yield (
        "vectors export",
        measure(PROGRAM, "vectors", "export", *selection, "--out", folder / "plain"),
    )
    yield "run", measure(PROGRAM, "run", *selection, "--json", report, "--", PROGRAM, "adapter")
    for form in ("json", "junit", "markdown", "html"):
        yield (
            f"report --{form}",
            measure(PROGRAM, "report", report, f"--{form}", folder / f"out.{form}"),
        )
    test = folder / "test_mine.py"
    candidate = (
        f"Candidate([{PROGRAM!r}, 'adapter'], cases=['generated/*'], vectors=[{str(mine)!r}])"
    )
    test.write_text(f"from wireproof import Candidate\nmine = {candidate}\n")
    pytest = ["env", "PYTHONPATH=python", f"WIREPROOF={PROGRAM}", sys.executable, "-m", "pytest"]
    yield (
        "pytest plugin",
        measure(
            *pytest,
            "-qq",
            "-p",
            "wireproof.plugin",
            "-p",
            "no:cacheprovider",
            "--rootdir",
            folder,
            test,
        ),
    )


def record(folder: Path, count: int) -> Cost:
    server_url, tap = f"unix:{folder}/server", folder / "tap"
    with start(PROGRAM, "serve", "pi", "--listen", server_url) as server:
        assert server.stdout is not None
        server.stdout.readline()
        began = time.perf_counter()
        proxy = start(
            PROGRAM,
            "record",
            "pi",
            "--listen",
            f"unix:{tap}",
            "--connect",
            server_url,
            "--out",
            folder / "trace",
        )
        assert proxy.stdout is not None
        proxy.stdout.readline()
        with socket.socket(socket.AF_UNIX) as client, client.makefile("rb") as replies:
            client.connect(str(tap))
            batches = (
                [request(str(i + j), ECHO) for j in range(100)] for i in range(0, count, 100)
            )
            for messages in chain([[HELLO]], batches):
                client.sendall(b"".join(messages))
                for _ in messages:
                    read_frame(replies)
        proxy.terminate()
        cost = finish(proxy, began)
        server.terminate()
    return cost


def traffic_rows(folder: Path, count: int) -> Iterator[Row]:
    with (folder / "wire").open("wb") as wire:
        wire.writelines(request(str(i), ECHO) for i in range(count))
    yield "decode", measure(PROGRAM, "decode", "pi-client", folder / "wire")
    yield "record", record(folder, count)
    yield "check", measure(PROGRAM, "check", folder / "trace")


def minimize(folder: Path, count: int) -> Cost:
    default_limits, undefined = b"\0", b"\xf7"
    crash = folder / "crash"
    crash.write_bytes(
        default_limits + b"\x9a" + (count + 1).to_bytes(4) + b"\x61a" * count + undefined
    )
    adapter = ["--", sys.executable, "-c", LAX_ADAPTER]
    return measure(PROGRAM, "repro", crash, "--target", "pi-cbor", "--minimize", *adapter, status=1)


def rows_at(scale: int) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return [
            *vector_rows(folder, 5_000 * scale),
            *traffic_rows(folder, 50_000 * scale),
            ("repro --minimize", minimize(folder, 5_000 * scale)),
        ]


def main() -> None:
    print(f"{'CPU time and peak memory':<24} {'usual':>17} {'tenfold':>17}")
    for (name, usual), (_, tenfold) in zip(rows_at(1), rows_at(10), strict=True):
        cells = (f"{cost.cpu_seconds:7.2f} s {cost.mebibytes:4} MiB" for cost in (usual, tenfold))
        print(f"{name:<24}", *cells)


if __name__ == "__main__":
    main()
