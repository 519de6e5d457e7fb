"""Prints the cost of whole runs and campaigns, beside that of a peer or a bare loop."""

import json
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from operator import truediv
from pathlib import Path
from statistics import median

from measuring import (
    ECHO,
    HELLO,
    PROGRAM,
    ROOT,
    SERVER_ID,
    UPSTREAM,
    Word,
    measure,
    read_frame,
    request,
    start,
)

ROUNDS = 3
SECONDS = 10
ADAPTER = UPSTREAM / "adapter"
KNOWN: list[Word] = ["--known-failures", UPSTREAM / "known-failures.txt"]


def show(name: str, figures: list[float], unit: str) -> None:
    print(
        f"{name:<44} {median(figures):8.2f} {unit:<2} {min(figures):.2f}-{max(figures):.2f}",
        flush=True,
    )


def show_ratio(name: str, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    rates = [(ours(), theirs()) for _ in range(ROUNDS)]
    show(name, [our_rate / their_rate for our_rate, their_rate in rates], "x")
    print("    {:.0f} a second, against {:.0f}".format(*map(median, zip(*rates, strict=True))))


def suite() -> None:
    runs = [measure(PROGRAM, "run", "pi/*", *KNOWN, "--", ADAPTER) for _ in range(ROUNDS)]
    show("pi suite on upstream", [run.seconds for run in runs], "s")
    show(
        "  the harness's share of its CPU time",
        [100 * run.own_cpu_seconds / run.cpu_seconds for run in runs],
        "%",
    )
    show("  the adapters' CPU time", [run.cpu_seconds - run.own_cpu_seconds for run in runs], "s")
    one_case = [PROGRAM, "run", "pi/server/cancel/running", "--", PROGRAM, "adapter"]
    show("one case on the reference", [1000 * measure(*one_case).seconds for _ in range(11)], "ms")


def empty_maps(folder: Path) -> None:
    wire = folder / "empty-maps"
    wire.write_bytes(request("1", b"\x90" + (b"\x9a" + (10**6).to_bytes(4) + b"\xa0" * 10**6) * 16))
    ours = measure(PROGRAM, "decode", "pi-client", wire)
    theirs = measure("node", "--max-old-space-size=8192", "bench/decode_file.mjs", wire)
    print(f"16 MB of empty maps: {ours.cpu_seconds:.2f} s and {ours.mebibytes} MiB,", end=" ")
    print(f"upstream {theirs.cpu_seconds:.1f} s and {theirs.mebibytes} MiB", flush=True)


def campaign(target: str, *words: Word) -> tuple[int, float]:
    with tempfile.TemporaryDirectory() as out:
        measure(PROGRAM, "fuzz", target, "--time", SECONDS, "--out", out, *KNOWN, *words)
        record = json.loads((Path(out) / "campaign.json").read_text())
    return record["executions"], record["seconds"]


def loop_rate(turn: Callable[[int], None]) -> float:
    began, turns = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS:
        turn(turns)
        turns += 1
    return turns / (time.perf_counter() - began)


def ask(adapter: subprocess.Popen[bytes], **fields: object) -> None:
    assert adapter.stdin is not None and adapter.stdout is not None
    adapter.stdin.write(json.dumps({"id": 0, "limits": {}, **fields}).encode() + b"\n")
    adapter.stdin.flush()
    adapter.stdout.readline()


def lock_step_rate() -> float:
    """Its inputs are the ones that the fuzzer starts from."""
    with tempfile.TemporaryDirectory() as out, start(ADAPTER) as adapter:
        measure(PROGRAM, "vectors", "generate", "--layer", "pi-*", "--count", 2000, "--out", out)
        lines = (line for path in Path(out).iterdir() for line in path.read_bytes().splitlines())
        vectors = [
            each
            for each in map(json.loads, lines)
            if each["op"] == "decode" and isinstance(each.get("hex"), str)
        ]
        ask(adapter, op="hello")

        def turn(number: int) -> None:
            vector = vectors[number % len(vectors)]
            ask(adapter, op=f"{vector['layer']}.decode", hex=vector["hex"], steps=[vector["hex"]])

        return loop_rate(turn)


def stateful_message_rate() -> float:
    with tempfile.NamedTemporaryFile() as counts:
        counter = [
            "env",
            f"MESSAGE_COUNTS={counts.name}",
            "node",
            "--import",
            "./bench/count_messages.mjs",
        ]
        _, seconds = campaign("pi-server", "--jobs", 1, "--", *counter, ADAPTER)
        return sum(map(int, counts.read().split())) / seconds


def bare_client_rate() -> float:
    with tempfile.TemporaryDirectory() as folder, start(ADAPTER) as adapter:
        ask(adapter, op="pi-server.start", url=f"unix:{folder}/s", serverId=SERVER_ID)
        messages = [HELLO, request("1", ECHO)]

        def turn(_number: int) -> None:
            with socket.socket(socket.AF_UNIX) as client, client.makefile("rb") as replies:
                client.connect(f"{folder}/s")
                for message in messages:
                    client.sendall(message)
                    read_frame(replies)

        return len(messages) * loop_rate(turn)


def libfuzzer_rate(program: str) -> float:
    command = [
        "env",
        "WIREPROOF_TARGET=pi-cbor",
        ROOT / program,
        f"-max_total_time={SECONDS}",
        "-print_final_stats=1",
        "-entropic_scale_per_exec_time=1",
        # The default, unless a program has its own mutator.
        "-len_control=100",
    ]
    with tempfile.TemporaryDirectory() as folder:
        log = subprocess.run(
            list(map(str, command)), capture_output=True, cwd=folder, check=True
        ).stderr
    return float(re.findall(rb"average_exec_per_sec: *(\d+)", log)[0])


def main() -> None:
    suite()
    with tempfile.TemporaryDirectory() as folder:
        empty_maps(Path(folder))
    show_ratio(
        "in-process CBOR fuzzing, to nlohmann's",
        lambda: libfuzzer_rate("build/sanitize/wireproof-libfuzzer"),
        lambda: libfuzzer_rate("build/nlohmann-fuzzer"),
    )
    show_ratio(
        "differential fuzzing, to a lock-step loop",
        lambda: truediv(*campaign("pi-codec", "--", ADAPTER)),
        lock_step_rate,
    )
    show_ratio(
        "  with one job, so with large inputs only",
        lambda: truediv(*campaign("pi-codec", "--jobs", 1, "--", ADAPTER)),
        lock_step_rate,
    )
    show_ratio("stateful fuzzing, to a bare client loop", stateful_message_rate, bare_client_rate)


if __name__ == "__main__":
    main()
