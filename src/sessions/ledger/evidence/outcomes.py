"""How each check in a shell line ended. The output is believed before the exit code, which a pipe hides."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sessions.effects.arguments import has_flag
from sessions.effects.check_tools import Check
from sessions.effects.programs import Invocation
from sessions.ledger.evidence.output_patterns import OutputMatch, counts
from sessions.ledger.evidence.signs.sign import Meaning
from sessions.model.events import Event, Status
from sessions.model.ledger import CheckKind, Outcome

MAX_FAILURES = 5
NO_TESTS = "no tests ran"
_BLOCKING_CODES = {
    124: "timed out",
    126: "could not be started",
    127: "no such program",
    130: "interrupted",
}
_PASS_THROUGH = frozenset(
    {"tail", "head", "tee", "cat", "select-object", "out-string", "tee-object"}
)
_QUIET = frozenset({"echo", "printf", "true", "mkdir", "sleep", "date", ""})
_TROUBLE = re.compile(
    r"(?i)(?<!no )(?<!\b0 )\b(?:errors?|fail(?:ed|ures?)?|fatal|traceback|exception|cannot)\b(?![-./_])"
)
_NO_FAILURES = re.compile(r"0 fail|[#ℹ] fail 0")
_DIAGNOSTIC = re.compile(r"(?m)^\S+\.\w+[:(]\d+[:,]\d+\)?:? (?!warning)")


class CheckResult(NamedTuple):
    outcome: Outcome
    summary: str = ""
    failures: Sequence[str] = ()
    passed: int = 0
    failed_in: CheckKind | None = None


def results_of(
    event: Event, runs: Sequence[Invocation], checks: Mapping[int, Check], hits: list[OutputMatch]
) -> dict[int, CheckResult]:
    """By the index of the run. A check that the line never reached is left out."""
    line = _Line(event, runs, checks, hits)
    results: dict[int, CheckResult] = {}
    for index in checks:
        halted = any(runs[each].vouched and results[each].outcome != "passed" for each in results)
        stopped = any(
            results[each].outcome in ("failed", "blocked")
            for each in runs[index].needs
            if each in results
        )
        if line.own[index] or not (stopped or (halted and line.code)):
            results[index] = line.result(index)
    return results


def from_output(hits: Sequence[OutputMatch]) -> CheckResult | None:
    """What the output alone says, if it says anything."""
    tallies = _lines(hits, "tally")
    # XCTest tallies each suite and then all of them; other runners tally each part once.
    if tallies and tallies[-1].startswith("Executed"):
        tallies = tallies[-1:]
    passed = sum(counts(line)[0] for line in tallies)
    failed = sum(counts(line)[1] for line in tallies)
    good = _lines(hits, "passed")
    fails = bool(failed or _lines(hits, "failed"))
    obstacles = _lines(hits, "blocked")
    if obstacles and not passed and (fails or not good):
        return CheckResult("blocked", obstacles[0])
    if fails:
        return _failure(hits, passed, failed)
    if any(hit.meaning == "empty" and hit.about is None for hit in hits):
        return CheckResult("unknown", "still pending")
    if tallies and all(map(_NO_FAILURES.fullmatch, tallies)):
        good.append("0 failed")  # `tail` cut off the line that counts the passes.
    if passed or good:
        return CheckResult("passed", f"{passed} passed" if passed else good[-1], passed=passed)
    if tallies or _lines(hits, "empty"):
        return CheckResult("unknown", NO_TESTS)
    return None


def _lines(hits: Sequence[OutputMatch], meaning: Meaning) -> list[str]:
    return [hit.line for hit in hits if hit.meaning == meaning]


def _failure(hits: Sequence[OutputMatch], passed: int, failed: int) -> CheckResult:
    bad = [hit for hit in hits if hit.meaning == "failed"]
    failures = _lines(hits, "named")
    if failures:  # Compilers' and linters' errors may stand beside the tests'.
        failures += [hit.line for hit in bad if hit.about not in (None, "tests")]
    else:
        failures = [hit.line for hit in bad if hit.line != "FAIL"]
    failures = list(dict.fromkeys(failures))[:MAX_FAILURES]
    kind: CheckKind | None = "tests"
    if failed:
        summary = f"{passed} passed, {failed} failed" if passed else f"{failed} failed"
    else:
        summary = next((hit.line for hit in bad if hit.line != "FAIL"), "FAIL")
        kind = next((hit.about for hit in bad if hit.about), None)
    return CheckResult("failed", summary, failures, passed=passed, failed_in=kind)


class _Line:
    def __init__(
        self,
        event: Event,
        runs: Sequence[Invocation],
        checks: Mapping[int, Check],
        hits: list[OutputMatch],
    ) -> None:
        self.event = event
        self.runs = runs
        self.checks = checks
        self.code = 1 if event.exit_code is None and event.failed else event.exit_code
        self.own = self._share(hits)

    def result(self, index: int) -> CheckResult:
        said = from_output(self.own[index])
        if self.event.status in (Status.RUNNING, Status.INTERRUPTED):
            if said and said.outcome != "passed":
                return said
            running = self.event.status is Status.RUNNING
            return (
                CheckResult("unknown", "no result")
                if running
                else CheckResult("blocked", "interrupted or timed out")
            )
        code = self._code_of(index)
        if code == 0:
            return self._after_success(index, said)
        if code in _BLOCKING_CODES and not (
            said and said.outcome in ("blocked", "failed") and code != 127
        ):
            return CheckResult(
                "blocked",
                said.summary if said and said.outcome == "blocked" else _BLOCKING_CODES[code],
            )
        if code and (said is None or said.outcome == "passed"):
            return CheckResult(
                "failed", f"exit {code}" + (f" after {said.summary}" if said else "")
            )
        if said and (said.outcome != "passed" or self._seen_to_end(index)):
            return said
        return (
            CheckResult("passed", "no errors shown")
            if self._was_quiet(index)
            else CheckResult("unknown", "outcome hidden")
        )

    def _after_success(self, index: int, said: CheckResult | None) -> CheckResult:
        if said is None or said.outcome == "blocked":
            return CheckResult("passed", "exit 0")
        tallied = any(
            hit.meaning == "tally" and counts(hit.line)[1] for hit in self.own[index][-3:]
        )
        if said.outcome == "failed" and not (self.checks[index].task and tallied):
            return CheckResult(
                "passed", "exit 0", (), said.passed
            )  # Passing tests may print failures of their own.
        return said

    def _code_of(self, index: int) -> int | None:
        """The run's own exit code, where the line gives it away."""
        run = self.runs[index]
        if run.vouched and self.code == 0:
            return 0
        later = [(at, each) for at, each in enumerate(self.runs[index + 1 : index + 30], index + 1)]
        if any(index in each.needs and self._showed(at, each) for at, each in later):
            return 0
        if (echoed := self._echoed_code(index)) is not None:
            return echoed
        suspects = [
            at for at, each in enumerate(self.runs) if each.vouched and each.program not in _QUIET
        ]
        if self.code and index in suspects:
            if index == suspects[0] and not any(self.own.values()) and self.code in _BLOCKING_CODES:
                return self.code
            cleared = [
                at for at in suspects if at < index and (at not in self.own or not self._is_bad(at))
            ]
            if [*cleared, index] == suspects and (
                not cleared or self.own[index] or cleared[-1] not in self.checks
            ):
                return self.code
        return None

    def _is_bad(self, index: int) -> bool:
        return any(hit.meaning in ("failed", "blocked") for hit in self.own[index])

    def _showed(self, index: int, run: Invocation) -> bool:
        """Whether the output proves that this run was reached."""
        if run.program == "echo":
            words = " ".join(run.arguments).strip()
            return bool(words) and f"\n{words}\n" in f"\n{self.event.output.rstrip()}\n"
        return any(
            hit.about and hit.about in self.checks[index].about for hit in self.own.get(index, ())
        )

    def _echoed_code(self, index: int) -> int | None:
        """As in `make; echo "exit $?"`."""
        end = index + len(self._filters(index))
        if end + 1 >= len(self.runs) or self.runs[end + 1].program not in (
            "echo",
            "write-host",
            "write-output",
        ):
            return None
        words = " ".join(self.runs[end + 1].arguments)
        variable = (
            "$LASTEXITCODE" if "$LAST" in words else "$?" if end == index else "${PIPESTATUS[0]}"
        )
        before, found, after = words.partition(variable)
        shown = found and re.findall(
            rf"(?m)^{re.escape(before)}(\d{{1,3}}){re.escape(after)}\s*$", self.event.output
        )
        return int(shown[0]) if shown and len(shown) == 1 else None

    def _filters(self, index: int) -> list[Invocation]:
        end = index
        while self.runs[end].piped and end + 1 < len(self.runs):
            end += 1
        return list(self.runs[index + 1 : end + 1])

    def _seen_to_end(self, index: int) -> bool:
        """False if `head` may have cut off a failure that came after the passes that we see."""
        if any(hit.meaning == "tally" or hit.about != "tests" for hit in self.own[index]):
            return True
        for each in self._filters(index):
            limit = re.search(r"\d{1,6}", " ".join(each.arguments))
            if each.program == "head" and self.event.output.count("\n") + 1 >= (
                int(limit[0]) if limit else 10
            ):
                return self.event.output.rstrip().rpartition("\n")[2].startswith("ok ")
        return True

    def _was_quiet(self, index: int) -> bool:
        """Compilers and linters say nothing when all is well, and a pipe would have let their complaints through."""
        run = self.runs[index]
        output = self.event.output
        if run.outputs or run.conditional or self.checks[index].place == "CI":
            return False
        filters = self._filters(index)
        if "tests" in self.checks[index].about and not any(map(_hides_passes, filters)):
            return False
        if self.code is None and not output.strip():
            return False
        if not all(
            each.program in _PASS_THROUGH or _seeks_errors(each) or _hides_passes(each)
            for each in filters
        ):
            return False
        if not self.checks[index].about and not self._seen_to_end(index):
            return False
        if self.code and self.runs[index].vouched:
            return False
        others = {hit.line for at, hits in self.own.items() if at != index for hit in hits}
        rest = "\n".join(line for line in output[-4000:].splitlines() if line.strip() not in others)
        return not _TROUBLE.search(rest) and not _DIAGNOSTIC.search(rest)

    def _share(self, hits: list[OutputMatch]) -> dict[int, list[OutputMatch]]:
        """Which check printed each sign."""
        own: dict[int, list[OutputMatch]] = {index: [] for index in self.checks}
        if len(own) == 1:
            [(index, check)] = self.checks.items()
            # A build that went well says nothing of the tests that follow it.
            own[index] = [hit for hit in hits if hit.meaning != "passed" or _may_print(check, hit)]
            return own
        for hit in sorted(
            hits, key=lambda hit: hit.about is None
        ):  # Those that name their kind go first.
            printers = [index for index, check in self.checks.items() if hit.about in check.about]
            printers = printers or [
                index for index, check in self.checks.items() if not check.about
            ]
            if not printers and hit.meaning in ("failed", "blocked"):
                # Of a chain, the first that has not shown success; compilers' errors come from any check.
                printers = [self._culprit(hit, own)]
            tallies = [
                each.at for each in hits if each.about == hit.about and each.meaning == "tally"
            ]
            if (
                hit.about and len(tallies) == len(printers) > 1
            ):  # Each run's output ends with its tally.
                printers = [printers[min(bisect_left(tallies, hit.at), len(printers) - 1)]]
            for index in printers:
                own[index].append(hit)
        return own

    def _culprit(self, hit: OutputMatch, own: dict[int, list[OutputMatch]]) -> int:
        named = [
            index
            for index in own
            if f"{self.runs[index].program}:" in hit.line
            or hit.line.endswith(self.runs[index].program)
        ]
        failing = [index for index in own if any(each.meaning == "failed" for each in own[index])]
        spoke = max((index for index in own if own[index]), default=-1)
        return (named or failing or [index for index in own if index > spoke] or [spoke])[0]


def _may_print(check: Check, hit: OutputMatch) -> bool:
    return (
        not check.about
        or hit.about in (None, *check.about)
        or "tests" not in check.about
        or "BUILD" in hit.line
    )


def _seeks_errors(run: Invocation) -> bool:
    return (
        run.program == "grep"
        and not {"-v", "-c"} & {*run.arguments}
        and "error" in run.text.lower()
    )


def _hides_passes(run: Invocation) -> bool:
    """A filter that would have let a failing test through, and only that."""
    if run.program != "grep" or has_flag(run.arguments, "c") or has_flag(run.arguments, "q"):
        return False
    if has_flag(run.arguments, "v"):
        return bool(re.search(r"\b(?:ok|PASS)\b", run.text))
    wanted = run.text.upper() if has_flag(run.arguments, "i") else run.text
    return "FAIL" in wanted and not re.search(r"(?i)pass|\bok\b|\^", wanted)
