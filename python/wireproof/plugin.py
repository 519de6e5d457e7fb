"""The pytest plugin: collects each Candidate, with an item for each of its cases."""

import shlex
import warnings
from collections.abc import Generator, Iterator
from typing import Any

import pytest

from wireproof.program import Candidate, CannotJudge, Judge, list_cases

MARKER = "wireproof_case"


class RuleWarning(UserWarning):
    """The candidate breaks a `should` rule."""


class CandidateCollector(pytest.Collector):
    def __init__(self, *, candidate: Candidate, **node: Any) -> None:
        super().__init__(**node)
        self.candidate = candidate
        self._judge: Judge | None = None
        self._cannot_start: str | None = None

    def collect(self) -> Iterator[pytest.Item]:
        try:
            cases = list_cases(self.candidate, self.config.invocation_params.dir)
        except CannotJudge as error:
            raise self.CollectError(str(error)) from None
        if self.candidate.known_failures is not None:
            yield KnownFailuresItem.from_parent(self, name="known-failures-are-current")
        for case in cases:
            item = CaseItem.from_parent(self, name=case["id"])
            item.extra_keyword_matches.update(case["rules"])
            item.add_marker(MARKER)
            yield item

    def judge(self) -> Judge:
        """Started at the first case, and kept even if other tests run in between."""
        if self._cannot_start is None and (self._judge is None or self._judge.is_closed):
            try:
                self._judge = Judge(self.candidate, self.config.invocation_params.dir)
                self.config.add_cleanup(self._judge.close)
            except CannotJudge as error:
                self._cannot_start = str(error)
        if self._judge is None or self._cannot_start is not None:
            raise CannotJudge(self._cannot_start)
        return self._judge


class JudgedItem(pytest.Item):
    parent: CandidateCollector

    def setup(self) -> None:
        try:
            self.judge = self.parent.judge()
        except CannotJudge as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name


class KnownFailuresItem(JudgedItem):
    def runtest(self) -> None:
        if self.judge.problems:
            pytest.fail("\n".join(self.judge.problems), pytrace=False)


class CaseItem(JudgedItem):
    def runtest(self) -> None:
        try:
            result = self.judge.judge(self.name)
        except CannotJudge as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        outcome = result["outcome"]
        if outcome in ("known-failure", "unexpected-pass"):
            self.add_marker(pytest.mark.xfail(reason=result.get("note", ""), strict=True))
        if outcome == "skip":
            raise pytest.skip.Exception(result["note"], _use_item_location=True)
        if outcome == "warn":
            warnings.warn(RuleWarning(f"{self.name}\n{result['text']}"), stacklevel=1)
        elif "defect" in result:
            pytest.fail(f"{result['defect']['rule']}: {outcome}\n{result['text']}", pytrace=False)


class NothingJudgedGuard:
    """Fails the session if all of a candidate's cases were skipped, as `wireproof run` does."""

    def __init__(self) -> None:
        self.was_judged: dict[str, bool] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" and MARKER in report.keywords:
            candidate = report.nodeid.rpartition("::")[0]
            judged = not report.skipped or hasattr(report, "wasxfail")
            self.was_judged[candidate] = self.was_judged.get(candidate, False) or judged

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.exitstatus == pytest.ExitCode.OK and not all(self.was_judged.values()):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for candidate, was_judged in self.was_judged.items():
            if not was_judged:
                message = f"{candidate}: every case was skipped, so nothing was judged"
                terminalreporter.write_line(message, red=True)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{MARKER}: a case of Wireproof's suite")
    # Under xdist, only the controller sees every result.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(NothingJudgedGuard())


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("wireproof")
    group.addoption("--wireproof", metavar="COMMAND", help="Run Wireproof's cases on this adapter")
    group.addoption(
        "--wireproof-known-failures", metavar="FILE", help="Cases that it is expected to fail"
    )


def pytest_pycollect_makeitem(
    collector: pytest.Collector, name: str, obj: object
) -> CandidateCollector | None:
    if type(obj) is not Candidate:
        return None
    return CandidateCollector.from_parent(collector, name=name, candidate=obj)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_collection_modifyitems(
    session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
) -> Generator[None]:
    """Adds the cases for --wireproof, before -k and --lf choose among the items."""
    if command := config.getoption("--wireproof"):
        known_failures = config.getoption("--wireproof-known-failures")
        candidate = Candidate(shlex.split(command), known_failures=known_failures)
        collector = CandidateCollector.from_parent(
            session, name="wireproof", nodeid="wireproof", candidate=candidate
        )
        items.extend(session.genitems(collector))
    return (yield)
