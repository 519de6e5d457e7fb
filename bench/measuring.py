"""What the benchmarks of whole commands share."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("WIREPROOF", str(ROOT / "build/wireproof"))
UPSTREAM = ROOT / "candidates/pi-npm"
SERVER_ID = "00000000-0000-4000-8000-000000000001"

Word = str | Path | int


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float  # with its children
    own_cpu_seconds: float
    mebibytes: int  # of its largest process


def start(*words: Word) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [str(word) for word in words], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT
    )


def finish(process: subprocess.Popen[bytes], began: float, status: int = 0) -> Cost:
    assert process.stdout is not None
    while process.stdout.read(1 << 20):
        pass
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    seconds = time.perf_counter() - began
    # Until it is reaped, a process still shows its own time apart from its children's.
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rsplit(") ", 1)[1].split()[11:13]
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode != status:
        raise RuntimeError(f"{process.args!r} exited with {process.returncode}")
    own = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, own, usage.ru_maxrss >> 10)


def measure(*words: Word, status: int = 0) -> Cost:
    began = time.perf_counter()
    return finish(start(*words), began, status)


def text(words: str) -> bytes:
    return bytes([0x78, len(words)]) + words.encode()


def frame(payload: bytes) -> bytes:
    return len(payload).to_bytes(4) + payload


def read_frame(stream: IO[bytes]) -> bytes:
    return stream.read(int.from_bytes(stream.read(4)))


def request(request_id: str, call: bytes) -> bytes:
    target = b"\xa1" + text("serverId") + text(SERVER_ID)
    fields = [text("type"), text("request"), text("id"), text(request_id), text("target"), target]
    return frame(b"\xa4" + b"".join(fields) + text("call") + call)


HELLO = frame(b"\xa2" + text("type") + text("hello") + text("version") + b"\x08")
ECHO = (
    b"\xa3" + b"".join(map(text, ["serviceId", "fixture", "member", "echo", "args"])) + b"\x81\x01"
)
