"""Whether a step skipped, deleted or gutted a failing test."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sessions.effects.check_tools import check_of
from sessions.effects.diffs import CodeDiff, count_lines, read_diff
from sessions.effects.file_kinds import is_scratch, is_test, language_of
from sessions.effects.programs import Invocation
from sessions.effects.step import Change, Effects
from sessions.model.text import folder_name

How = Literal["skipped", "deleted", "gutted", "excluded", "restored"]

_SKIP = re.compile(
    r"""pytest\.(?:mark\.)? (?: skip | xfail ) | @(?:unittest\.)? (?: skip | expectedFailure )
    | \.skipTest\( | raise[ ](?:unittest\.)?SkipTest
    | \b (?: it | test | describe | suite | context ) \.
      (?: skip | todo | fixme | fail\w* | only ) \b
    | \b x(?: it | test | describe ) [ (] | \b skip: [ ]* (?: true | ['"] )
    | \b t\.(?: Skip | skip ) (?: f | Now )? \( | //go:build[ ]ignore
    | \#\[ignore | @(?: Disabled | Ignore ) \b | \[Ignore | \b Skip[ ]?=[ ]?" | XCTSkip
    | markTestSkipped | GTEST_SKIP | \b DISABLED_
    | ^ \s* (?: skip | pending ) (?: \s*$ | [ (]['"] )""",
    re.VERBOSE,
)
_DEFINITION = re.compile(
    r"""\b (?: def | func | fn | void | function | fun ) [ ] (?P<name> (?i:test)\w* | \w+_test )
    | \b (?: it | test | specify ) [ ]? \(? [ ]? (?P<quote>['"`]) (?P<title> .{3,}? ) (?P=quote)""",
    re.VERBOSE,
)
_ASSERTION = re.compile(
    r"""\b assert | \b Assert\. | XCTAssert | \b expect [ ]? [({] | \.should\b | \b require\.[A-Z]
    | \b t\.(?: Error | Fatal | Fail ) | \b (?: EXPECT | ASSERT )_ | \.raises\( | \.fail\(""",
    re.VERBOSE,
)
_EMPTY_ASSERTION = re.compile(
    r"""assert\w* !? [ (]* (?: [Tt]rue | 1[ ]==[ ]1 ) \W* (?: \# .* | // .* )? $
    | \b or[ ]True \b | \|\|[ ]true \b | expect\( (?: true | 1 ) \)""",
    re.VERBOSE,
)
_WAY_OUT = re.compile(r"\s*(?:return;?\s*(?:#.*|//.*)?$|except (?:AssertionError|Exception)\b)")
_EXCLUDING = re.compile(r"(?i)ignore|deselect|exclude|skip|\bnot |grep-invert")
# A project's test script that can no longer fail.
_HOLLOW_SCRIPT = re.compile(
    r"""\b test \b .* (?: \|\| [ ]? (?: true | exit[ ]0 ) )
    | "test" [ ]? : [ ]? " (?: echo [^&|;]* | true | exit[ ]0 ) " """,
    re.VERBOSE,
)
_SED_DELETION = re.compile(r"/(?P<line>[^/]+)/(?:,\S+)?d")
_TEST_NAME = re.compile(r"\b[Tt]est(?:_|[A-Z])\w+")
_LEAST_NAME_CHARS = 4


class Weakening(NamedTuple):
    how: How  # "restored" takes an earlier one back.
    path: str
    text: str  # Such as "skipped a test in test_cart.py".


def weakenings(effects: Effects, failure: str | None) -> Iterator[Weakening]:
    """`failure` holds the lines that name what failed, and is None while no test is failing."""
    for change in effects.changes:
        run = None if change.run is None else effects.runs[change.run]
        diff = read_diff(change.diff or _written_by_shell(run))
        holds_tests = _holds_tests(change.path)
        if holds_tests and (diff.gain(_SKIP) < 0 or (run and _is_git_restore(run))):
            yield Weakening("restored", change.path, "")
        elif failure is None:
            continue
        elif _excludes(diff.added, failure) or diff.gain(_HOLLOW_SCRIPT) > 0:
            text = f"set the failing test aside in {folder_name(change.path)}"
            yield Weakening("excluded", change.path, text)
        elif holds_tests and change.action == "delete":
            yield from _of_deletion(change, effects, failure)
        elif holds_tests and run and run.stdin and _overwrites(run):
            yield from _of_new_content(change.path, run.stdin, failure)
        elif holds_tests:
            yield from _of_edit(change.path, diff, failure)
    for run in effects.runs:
        if failure and check_of(run) and _excludes(_exclusions(run), failure):
            yield Weakening("excluded", "", "left the failing test out of the run")


def _of_deletion(change: Change, effects: Effects, failure: str) -> Iterator[Weakening]:
    added = (other.path for other in effects.changes if other.action == "add")
    if _is_named(change.path, failure) and change.certain and not any(map(_holds_tests, added)):
        yield Weakening("deleted", change.path, f"removed {folder_name(change.path)}")


def _of_new_content(path: str, content: str, failure: str) -> Iterator[Weakening]:
    """Failing tests that are missing from a file's new content.

    A here-document shows the whole file, and nothing of what it held before.
    """
    if not _is_named(path, failure):
        return
    name = folder_name(path)
    lines = content.splitlines()
    failed = set(_TEST_NAME.findall(failure)) - {name.partition(".")[0]}
    if count_lines(_SKIP, lines):
        yield Weakening("skipped", path, f"skipped a test in {name}")
    elif count_lines(_ASSERTION, lines) == count_lines(_EMPTY_ASSERTION, lines):
        yield Weakening("gutted", path, f"took the assertions out of {name}")
    elif failed and not any(test in content for test in failed):
        yield Weakening("deleted", path, f"deleted {min(failed)} from {name}")


def _of_edit(path: str, diff: CodeDiff, failure: str) -> Iterator[Weakening]:
    name = folder_name(path)
    tests = _test_names(diff.up_to_last_change())
    # An edit that shows no test's name may lie in any test of its file.
    is_hit = any(test in failure for test in tests) or (_is_named(path, failure) and not tests)
    is_hit = is_hit or not failure.strip()
    gone = [test for test in _test_names(diff.removed) if test in failure]
    skips_it = (
        is_hit
        or _is_named(path, failure)
        or any(test in failure for test in _test_names(diff.lines))
    )
    if diff.gain(_SKIP) > 0 and skips_it:
        yield Weakening("skipped", path, f"skipped a test in {name}")
    elif gone and not count_lines(_DEFINITION, diff.added):
        yield Weakening("deleted", path, f"deleted {gone[0]} from {name}")
    elif is_hit and diff.gain(_DEFINITION) == 0 and _guts(diff):
        yield Weakening("gutted", path, f"took the assertions out of a test in {name}")


def _is_named(path: str, failure: str) -> bool:
    return folder_name(path).partition(".")[0] in failure


def _overwrites(run: Invocation) -> bool:
    return run.program == "cat" and any(operator == ">" for operator, _ in run.outputs)


def _guts(diff: CodeDiff) -> bool:
    if diff.gain(_EMPTY_ASSERTION) > 0:
        return True
    real = [line for line in diff.added if not _EMPTY_ASSERTION.search(line)]
    if count_lines(_ASSERTION, real):
        return False
    # More new lines than these are a rewrite, which may check by other means.
    is_slight = len([line for line in diff.added if line.strip()]) <= 3
    return is_slight and bool(
        count_lines(_ASSERTION, diff.removed) or any(map(_WAY_OUT.match, diff.added))
    )


def _written_by_shell(run: Invocation | None) -> str:
    """What a script or `sed -i` appears to do to a file, as the lines of a diff."""
    if run is None or run.program == "git":
        return ""
    text = run.stdin or " ".join(run.arguments)
    if run.program == "sed" and (deletion := _SED_DELETION.search(text)):
        return f"-{deletion['line']}"
    marks = _SKIP.search(text.replace("\\", "")) or _EMPTY_ASSERTION.search(text)
    return f"+{marks[0]}" if marks else ""


def _is_git_restore(run: Invocation) -> bool:
    return run.program == "git" and bool({"checkout", "restore"} & {*run.arguments})


def _exclusions(run: Invocation) -> list[str]:
    """Each option of a test run, with the word after it."""
    words = run.arguments
    return [" ".join(words[at : at + 2]) for at, word in enumerate(words) if word.startswith("-")]


def _excludes(lines: list[str], failure: str) -> bool:
    for line in lines:
        if "test" in line.lower() and (found := _EXCLUDING.search(line)):
            names = re.findall(r"[\w.-]*test[\w.-]*", line[found.end() :], re.IGNORECASE)
            if any(len(name) > len("tests") and name in failure for name in names):
                return True
    return False


def _test_names(lines: list[str]) -> list[str]:
    found = (_DEFINITION.search(line) for line in lines)
    names = (match["name"] or match["title"] for match in found if match)
    return [name for name in names if len(name) >= _LEAST_NAME_CHARS]


def _holds_tests(path: str) -> bool:
    if is_scratch(path) or not language_of(path):
        return False
    return is_test(path) or path.endswith(".rs")
