"""What a check's output says of itself. To teach it a tool's wording, add a row to `SIGNS`."""

import re
from functools import cache
from typing import Literal, NamedTuple

import re2

from sessions.model.ledger import CheckKind
from sessions.model.text import one_line, printable

Meaning = Literal["tally", "passed", "failed", "empty", "blocked"]
HEAD_CHARS = 6000
TAIL_CHARS = 14000
MAX_HITS = 60


class Sign(NamedTuple):
    meaning: Meaning  # A tally is a summary line, whose counts tell the outcome.
    about: CheckKind | None  # None if any kind of check may print it.
    hint: str  # Plain text that every match holds. Only lines that hold it meet the pattern.
    pattern: str = ""  # For the start of the line, without its indent. Empty if the hint is enough.


class OutputMatch(NamedTuple):
    meaning: Meaning
    about: CheckKind | None
    line: str
    at: int


_SOME = r".*?\b[1-9]\d* "
SIGNS = [
    # Summaries of test runs.
    Sign("tally", "tests", " passed", r"[=\s]*(?:\d+ \w+,? )*\d+ passed\b(?! (?:to|the|as)\b)"),
    Sign("tally", "tests", " failed", r"[=\s]*\d+ failed(?:,| in \d| \(|$)"),
    Sign("tally", "tests", " error", r"=* ?(?:\d+ \w+, )*\d+ errors? in [\d.]+s"),
    Sign("tally", "tests", "Tests", r"Tests(?: run:|:| Passed:| ) *\d+(?!.*Time elapsed)"),
    Sign("tally", "tests", "Tests run:", r"\[\w+\] Tests run: \d+(?!.*Time elapsed)"),
    Sign("tally", "tests", "test result: "),
    Sign("tally", "tests", " tests run: ", "Summary"),
    Sign(
        "tally",
        "tests",
        " pass",
        r"\d+ pass(?:ing)?(?: \(.*\))?$|[#ℹ] pass \d+$|(?:ok|FAILED) \| \d+ passed",
    ),
    Sign("tally", "tests", " fail", r"\d+ fail(?:ing)?$|[#ℹ] fail \d+$"),
    Sign(
        "tally",
        "tests",
        " failure",
        r"\d+ (?:examples?|runs?|tests?|specs?|doctests?), .*\d+ failures?",
    ),
    Sign("tally", "tests", "Executed ", r"Executed \d+ tests?, with"),
    Sign("tally", "tests", "! ", r"(?:Passed|Failed)! +- Failed:"),
    Sign(
        "passed", "tests", ".dll (", r"[^!]{2,20}! +[-–] [^:]+: +0[,，]"
    ),  # The same, in the user's language.
    Sign("failed", "tests", ".dll (", r"[^!]{2,20}! +[-–] [^:]+: +[1-9]"),
    Sign("tally", "tests", "Test summary: "),
    Sign("tally", "tests", " tests completed, ", r"\d+"),
    Sign("tally", "tests", "% tests passed, ", r"\d+"),
    Sign("tally", "tests", "DONE ", r"DONE \d+ tests"),
    Sign("tally", "tests", "OK (", r"OK \(\d+ tests?"),
    Sign("tally", "tests", "Ran ", r"Ran \d+ tests? in .* (?:OK|FAILED)\b"),
    Sign("tally", "tests", "Results: ", r"(?:Test )?Results: \d+ pass"),
    Sign("passed", "tests", "ok ", r"ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)"),
    Sign("passed", "tests", "PASS", r"PASS$|--- PASS: |PASS +\S+\.\w+"),
    Sign(
        "passed",
        "tests",
        "ests passed",
        r"\W*(?:All (?:\w+ ){0,2}|\w+ and |[\d:]+ \+\d+: All )?[Tt]ests passed",
    ),
    Sign("passed", "tests", "OK", r"OK(?: \((?:skipped|expected).*)?$"),
    Sign("passed", "tests", "TEST SUCCEEDED"),
    Sign(
        "passed", "tests", " passed", r"Test Suite '.*' passed|\W*Test run with \d+ tests? .*passed"
    ),
    Sign(
        "failed",
        "tests",
        " failed",
        r"Test (?:Suite|[Cc]ase) '.*' failed|\W*Test run with \d+ tests? .*failed",
    ),
    Sign(
        "failed",
        "tests",
        "FAIL",
        r"--- FAIL: |FAIL(?:$|:? +\S|\t)|FAILED(?: \S+::| \(\w+=)|FAILURES!|\S+ > .* FAILED$",
    ),
    Sign("failed", "tests", "(fail) ", r"\(fail\) "),
    Sign("failed", "tests", "not ok ", r"not ok \d+(?!.*# TODO)"),
    Sign("failed", "tests", "ERROR", r"ERROR(?::? \S+\.py\b|: \w+ \([\w.]+\)$)"),
    Sign(
        "failed",
        "tests",
        "failed",
        r"Test (?:Suites:|Files) +[1-9]\d* failed|error: test failed|.*Some tests failed",
    ),
    Sign("failed", "tests", "TEST FAILED"),
    Sign("failed", "tests", "panic: ", "panic: "),
    Sign(
        "empty",
        "tests",
        "o test",
        r"[=\s]*[Nn]o test(?:s| files) (?:ran|found|were found)|.*no tests to run",
    ),
    # Builds.
    Sign("passed", "build", "BUILD SUCCE"),
    Sign(
        "passed",
        "build",
        "uccess",
        r"\W*(?:[Cc]ompiled successfully|Successfully (?:built|compiled)|Build success)",
    ),
    Sign("passed", "build", "Build ", r"\W*Build (?:succeeded|complete)"),
    Sign("passed", "build", "built in ", r"\W*built in \d"),
    Sign("passed", "build", "Finished ", r"Finished .*target\(s\) in"),
    Sign("failed", "build", "BUILD FAIL"),
    Sign(
        "failed",
        "build",
        "uild ",
        r"\W*(?:Build (?:FAILED|failed|error occurred)|error during build)",
    ),
    Sign("failed", "build", "compile", r"Failed to compile|error: could not compile"),
    # Compilers and type checkers.
    Sign("failed", "types", "error TS", r".*error TS\d+"),
    Sign("failed", "types", "Type error: ", "Type error: "),
    Sign("failed", "types", "Found ", r"Found [1-9]\d* errors? in "),
    Sign("passed", "types", "Success: no issues found"),
    Sign(
        "passed",
        "types",
        " errors",
        r"0 errors, \d+ warnings?, \d+ (?:info|note)|svelte-check found 0 errors",
    ),
    Sign(
        "failed",
        "types",
        " error",
        r"(?:svelte-check found )?[1-9]\d* errors?(?:,| and) \d+ warnings?(?:,| in)",
    ),
    Sign(
        "failed",
        None,
        "error",
        r"error(?:\[E\d+\]: |: aborting)|\S+[:(]\d+[:,\d)]*:? (?:fatal )?error(?: \w+)?:",
    ),
    Sign("failed", "lint", ".go:", r"\S+\.go:\d+:\d+: .* \((?!typecheck)[a-z]+\)$"),
    Sign("failed", None, ".go:", r"(?:vet: )?\S+\.go:\d+:\d+: "),
    # Linters.
    Sign("passed", "lint", "All checks passed!"),
    Sign("passed", "lint", " issues", r"0 issues\.?$|No issues found"),
    Sign(
        "passed",
        "lint",
        "No ",
        r"\W*No ESLint warnings or errors|Checked \d+ files? in .*No fixes applied",
    ),
    Sign("passed", "lint", '"diagnostics": []'),
    Sign("failed", "lint", '"severity": "Error"'),
    Sign("passed", "lint", "no offenses detected"),
    Sign("passed", "lint", "All matched files use "),
    Sign("passed", "lint", " 0 errors", r"Found \d+ warnings? and 0 errors"),
    Sign("passed", "lint", " problem", r"\W*\d+ problems? \(0 errors"),
    Sign("passed", "lint", "..Passed"),
    Sign("failed", "lint", "..Failed"),
    Sign("failed", "lint", " problem", r"\W*\d+ problems? \([1-9]"),
    Sign(
        "failed",
        "lint",
        " issue",
        r"[1-9]\d* issues?[:.]$|\W*(?:warn\W*)?Code style issues found|Format issues found",
    ),
    Sign(
        "failed",
        "lint",
        "Found ",
        r"Found (?:\d+ warnings? and )?[1-9]\d* errors?(?:\.| \(.*[1-9]\d* remaining\)\.)$",
    ),
    Sign("failed", "lint", " detected", _SOME + r"offenses? detected(?!.*corrected)"),
    Sign("failed", "lint", "ould reformat", r"[Ww]ould reformat"),
    Sign("failed", "lint", "  error  ", r"\d+:\d+ +error "),
    # A task runner's word that its task failed.
    Sign("failed", None, "*** ", r"g?make(?:\[\d+\])?: \*\*\* .*Error \d+$"),
    Sign("failed", None, "ELIFECYCLE"),
    Sign(
        "failed",
        None,
        "rror",
        r"error: (?:script .* exited with code [1-9]|Recipe .* failed)|error Command failed"
        r"|error: \S+ exited with code [1-9]",
    ),
    Sign(
        "failed",
        None,
        "npm ",
        r"npm (?:ERR!|error) (?:Lifecycle script|command failed|Test failed|code [1-9])",
    ),
    Sign("failed", None, "ERROR", r"(?:\S+ )*ERROR +(?:task failed|run failed)"),
    Sign("failed", None, "Failed to run task"),
    Sign("failed", None, "husky - ", r"husky - .*(?:failed|exited)"),
    Sign("failed", None, "Job failed", r"\W*Job failed"),
    Sign("passed", None, "Job succeeded"),
    Sign("failed", None, "\tfail\t"),
    Sign("passed", None, "\tpass\t"),
    Sign("empty", None, "\tpending\t"),
    # The check never got to judge the code.
    Sign(
        "blocked",
        None,
        "not found",
        r".*command not found|\S*sh: (?:\d+: |line \d+: )?\S+: not found$",
    ),
    Sign("blocked", None, "is not recognized as "),
    Sign("blocked", None, "No module named", r"\S*[Pp]ython[\w.]*: No module named"),
    Sign("blocked", None, "o such file or directory", r"(?:\S*sh|env|cd|\(eval\)):"),
    Sign("blocked", None, "Failed to spawn"),
    Sign("blocked", None, "issing script"),
    Sign("blocked", None, "Script not found"),
    Sign("blocked", None, "None of the selected packages has"),
    Sign("blocked", None, "error: unrecognized subcommand"),
    Sign("blocked", None, "No rule to make target", r"(?!.*needed by)"),
    Sign("blocked", None, "peration not permitted"),
    Sign("blocked", None, "ead-only file system"),
    Sign("blocked", None, "ermission denied", r"\S*sh:|.*(?:docker|[Cc]ache)"),
    Sign(
        "blocked",
        None,
        "sandbox",
        r"(?i).*(?:failed in sandbox|sandbox(?:-exec:| denied| error)|blocked by .*sandbox)",
    ),
    Sign("blocked", None, "ould not resolve host"),
    Sign("blocked", None, "ailure in name resolution"),
    Sign("blocked", None, "etwork is unreachable"),
    Sign("blocked", None, "getaddrinfo E"),
    Sign("blocked", None, "dial tcp: lookup "),
    Sign("blocked", None, "Cannot connect to the Docker daemon"),
    Sign("blocked", None, "No space left on device"),
    Sign("blocked", None, "ommand timed out"),
]
# What runners put before each line: "[lint] ", "web:test: ", "[CI/test]   | ", "packages/a test: ".
_PREFIX = re.compile(
    r"\[[^\]\n]{1,60}\] +(?:\| *)?|[\w@/.-]+[: ](?:test|build|lint|typecheck|check)[\w:-]*: +"
)
_UNITTEST_END = re.compile(r"(\nRan \d+ tests? in \S+)\s+")
_COUNT = re.compile(r"(\d+) (?:tests? )?([a-z]+)")
_LABELLED_COUNT = re.compile(r"([a-z]+)(?:: *|=| (?=\d+$))(\d+)")
_GOOD = frozenset({"passed", "passing", "pass", "succeeded"})
_BAD = frozenset({"failed", "failing", "fail", "failure", "failures", "error", "errors"})
_TOTAL = frozenset(
    {"total", "run", "runs", "test", "tests", "example", "examples", "specs", "completed", "in"}
)
_SKIPPED = frozenset({"skipped", "skips", "pending", "ignored"})


def read_signs(output: str, tests_only: bool = False) -> list[OutputMatch]:
    """In the order of the output. A line counts once, for its first row."""
    text = _plain(output)
    found: dict[int, OutputMatch] = {}
    hints, groups = _by_hint(tests_only)
    for hint, signs in (
        groups[index] for index in sorted(hints.Match(text.encode(errors="replace")) or ())
    ):
        at = text.rfind(hint)
        hits = 0
        while at >= 0 and hits < MAX_HITS:
            start = text.rfind("\n", 0, at) + 1
            end = text.find("\n", at)
            if start not in found and (
                hit := _hit(text[start : min(end, start + 400)].strip(), signs, start)
            ):
                found[start] = hit
            at = text.rfind(hint, 0, start)
            hits = hits + 1
    return [found[start] for start in sorted(found)]


def _hit(line: str, signs: list[Sign], at: int) -> OutputMatch | None:
    prefix = _PREFIX.match(line) if line.startswith("[") or ": " in line else None
    for sign in signs:
        pattern = _compiled(sign.pattern)
        for text in (line, line[prefix.end() :]) if prefix else (line,):
            if pattern.match(text):
                return OutputMatch(sign.meaning, sign.about, one_line(text.strip("= "), 160), at)
    return None


def counts(line: str) -> tuple[int, int]:
    """How many tests a tally says passed, and how many failed."""
    line = line.lower()
    labelled = [(number, word) for word, number in _LABELLED_COUNT.findall(line)]
    pairs = labelled if len(labelled) > 1 or not _COUNT.search(line) else _COUNT.findall(line)
    if line.startswith("ran "):
        pairs = _COUNT.findall(line)[:1] + ([] if "failed" not in line else labelled)
    good, bad, skipped = (
        sum(int(n[:9]) for n, word in pairs if word in words) for words in (_GOOD, _BAD, _SKIPPED)
    )
    total = next((int(number[:9]) for number, word in pairs if word in _TOTAL), 0)
    if out_of := re.search(r"out of (\d{1,9})", line):
        total = int(out_of[1])
    return good or max(total - bad - skipped, 0), bad


def _plain(output: str) -> str:
    if len(output) > HEAD_CHARS + TAIL_CHARS:
        output = output[:HEAD_CHARS] + "\n" + output[-TAIL_CHARS:]
    text = "\n" + (printable(output) if "\x1b" in output else output).replace("\r", "\n") + "\n"
    return _UNITTEST_END.sub(r"\1 ", text) if "\nRan " in text else text


@cache
def _by_hint(tests_only: bool) -> tuple[re2.Set, list[tuple[str, list[Sign]]]]:
    """A search for all hints in one pass, and the rows of each."""
    grouped: dict[str, list[Sign]] = {}
    for sign in SIGNS:
        if not tests_only or sign.meaning == "tally":
            grouped.setdefault(sign.hint, []).append(sign)
    hints = re2.Set.SearchSet()
    for hint in grouped:
        hints.Add(re2.escape(hint))
    hints.Compile()
    return hints, list(grouped.items())


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Most patterns are never needed, and compiling them all would slow every hook."""
    return re.compile(pattern)
