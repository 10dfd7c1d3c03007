"""The failing tests in a runner's output, each with its first error."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sessions.ledger.evidence.signs.failure_reports import REPORTS, FailureReport
from sessions.model.text import one_line

MAX_TESTS = 40
_NAME_CHARS = 200
_ERROR_CHARS = 160
_SEPARATOR = " - "
# What a monorepo's runner or act puts before each line: "web:test: ", "[CI/test]   | ".
_PREFIX = re.compile(r"(?m)^(?:[\w@/.-]+[: ]test[\w:-]*:(?: |$)|\[[^\]\n]{1,60}\] +\| ?)")
_SUITE = re.compile(r"(?m)^ *▶ (.+)$")  # node reports a suite as failing, like its tests.


class FailingTest(NamedTuple):
    name: str
    error: str  # Empty if the output does not show one.
    at: int  # Its place in the output, less any prefixes of its lines.

    @property
    def text(self) -> str:
        """The test and its error, in the form that `Evidence.failures` holds."""
        return f"{self.name}{_SEPARATOR}{self.error}" if self.error else self.name


def name_of(failure: str) -> str:
    """The test's name in an entry of `Evidence.failures`."""
    return failure.partition(_SEPARATOR)[0]


def failing_tests(output: str) -> list[FailingTest]:
    """The failing tests that an output names, each once, though runners often repeat them."""
    output = _PREFIX.sub("", output)
    found: list[FailingTest] = []
    for report in REPORTS.values():
        if report.hint in output:
            found = _merged(found, list(tests_in(output, report)))
    suites = set(_SUITE.findall(output))
    suites.update(test.name.rpartition("/")[0] for test in found)  # Go's tests with subtests.
    return [test for test in found if test.error or test.name not in suites]


def tests_in(output: str, report: FailureReport) -> Iterator[FailingTest]:
    lines = list(islice(report.compiled.finditer(output), MAX_TESTS))
    for index, line in enumerate(lines):
        error = line.groupdict().get("error") or ""
        if report.error and report.side == "after":
            end = lines[index + 1].start() if index + 1 < len(lines) else len(output)
            errors = re.findall(report.error, output[line.end() : end], re.MULTILINE)
            error = errors[0] if errors else ""
        elif report.error:
            start = lines[index - 1].end() if index else 0
            errors = re.findall(report.error, output[start : line.start()], re.MULTILINE)
            error = errors[-1] if errors else ""
        name = one_line(line["name"], _NAME_CHARS).replace(_SEPARATOR, " – ")
        yield FailingTest(name, one_line(error, _ERROR_CHARS), line.start())


def _merged(known: list[FailingTest], reported: list[FailingTest]) -> list[FailingTest]:
    """Merge two reports of failing tests.

    A later report adds the tests that are new, and the errors that were missing or cut off.
    """
    merged = list(known)
    for test in reported:
        same = [at for at, other in enumerate(known) if _is_same(other.name, test.name)]
        for at in same:
            if test.error and (not merged[at].error or merged[at].error.endswith("...")):
                merged[at] = merged[at]._replace(error=test.error)
        if not same and all(other.name != test.name for other in merged):
            merged.append(test)
    return merged


def _is_same(name: str, other: str) -> bool:
    """Whether two names are of one test.

    One report may give the file and suite before the name, and another the name alone.
    """
    shorter, longer = sorted((re.findall(r"\w+", name), re.findall(r"\w+", other)), key=len)
    return bool(shorter) and longer[-len(shorter) :] == shorter
