"""Talks to the wireproof program."""

import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any

Word = str | os.PathLike[str]


class CannotJudge(Exception):
    """The program exited with status 2, or did not start."""


@dataclass(frozen=True)
class Candidate:
    """An adapter and the cases to give it. One in a test module is collected.

    The fields are the arguments of `wireproof run`.
    """

    command: Sequence[Word]
    _: KW_ONLY
    cases: Sequence[str] = ()
    known_failures: Word | None = None
    vectors: Sequence[Word] = ()
    timeout: float | None = None

    def __post_init__(self) -> None:
        for name in ("command", "cases", "vectors"):
            if isinstance(getattr(self, name), str | os.PathLike):
                raise TypeError(f"{name} must be a list, such as [{getattr(self, name)!r}]")


def find_program() -> str:
    """$WIREPROOF, or else the program that was installed with this package."""
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    name = os.environ.get("WIREPROOF") or "wireproof"
    program = shutil.which(name, path=folders)
    if program is None:
        raise CannotJudge(f"cannot find the program {name}; set WIREPROOF to its path")
    return os.path.abspath(program)


def suite_options(candidate: Candidate) -> list[str]:
    return [f"--vectors={os.fspath(path)}" for path in candidate.vectors]


def list_cases(candidate: Candidate, folder: Word) -> list[dict[str, Any]]:
    command = [find_program(), "list", "--json", *suite_options(candidate), *candidate.cases]
    done = subprocess.run(command, capture_output=True, cwd=folder)
    if done.returncode != 0:
        raise CannotJudge(done.stderr.decode())
    return [json.loads(line) for line in done.stdout.splitlines()]


class Judge:
    """A running `wireproof judge`, which keeps the adapter alive from case to case."""

    def __init__(self, candidate: Candidate, folder: Word) -> None:
        options = suite_options(candidate)
        if candidate.known_failures is not None:
            options.append(f"--known-failures={os.fspath(candidate.known_failures)}")
        if candidate.timeout is not None:
            options.append(f"--timeout={candidate.timeout}")
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - close() closes it
        self._process = subprocess.Popen(
            [find_program(), "judge", *options, "--", *candidate.command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=folder,
        )
        self.problems: list[str] = self._exchange("")["problems"]

    def judge(self, case: str) -> dict[str, Any]:
        """The case's entry of a JSON report, with its evidence as `text`."""
        return self._exchange(case + "\n")

    @property
    def is_closed(self) -> bool:
        return self._errors.closed

    def close(self) -> None:
        if not self.is_closed:
            with self._errors:
                self._process.communicate()

    def _exchange(self, request: str) -> dict[str, Any]:
        assert self._process.stdin and self._process.stdout
        try:
            with suppress(BrokenPipeError):
                self._process.stdin.write(request.encode())
                self._process.stdin.flush()
            if line := self._process.stdout.readline():
                return dict(json.loads(line))
            self._errors.seek(0)
            raise CannotJudge(self._errors.read().decode(errors="replace") or "wireproof died")
        except BaseException:
            # After an interruption, the next line would be the answer to the wrong case.
            self._process.terminate()
            self.close()
            raise
