"""Which of a line's checks printed each sign in its output."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from sessions.effects.check_tools import Check
from sessions.effects.programs import Invocation
from sessions.ledger.evidence.output_patterns import OutputMatch

Shares = dict[int, list[OutputMatch]]  # By the index of the run.


def share_signs(
    runs: Sequence[Invocation], checks: Mapping[int, Check], hits: list[OutputMatch]
) -> Shares:
    if len(checks) == 1:
        [(index, check)] = checks.items()
        return {index: [hit for hit in hits if hit.meaning != "passed" or _may_print(check, hit)]}
    shares: Shares = {index: [] for index in checks}
    for hit in sorted(hits, key=lambda hit: hit.about is None):  # Those of a known kind go first.
        printers = [index for index, check in checks.items() if hit.about in check.about]
        printers = printers or [index for index, check in checks.items() if not check.about]
        if not printers and hit.meaning in ("failed", "blocked"):
            printers = [_culprit(hit, runs, shares)]
        tallies = [
            other.at for other in hits if other.about == hit.about and other.meaning == "tally"
        ]
        if hit.about and len(tallies) == len(printers) > 1:  # Each output ends with its tally.
            printers = [printers[min(bisect_left(tallies, hit.at), len(printers) - 1)]]
        for index in printers:
            shares[index].append(hit)
    return shares


def _may_print(check: Check, hit: OutputMatch) -> bool:
    """Whether this check could have printed the line.

    A build that went well says nothing of the tests that follow it.
    """
    return "tests" not in check.about or hit.about in (None, *check.about) or "BUILD" in hit.line


def _culprit(hit: OutputMatch, runs: Sequence[Invocation], shares: Shares) -> int:
    """The run to blame for an error that any check may print.

    That is the run which the error names, else the first whose result is in doubt.
    """
    for index in shares:
        if f"{runs[index].program}:" in hit.line or hit.line.endswith(runs[index].program):
            return index
    for index, hits in shares.items():
        if any(other.meaning == "failed" for other in hits):
            return index
    last_heard = max((index for index, hits in shares.items() if hits), default=-1)
    return next((index for index in shares if index > last_heard), last_heard)
