"""What the agent did, a step to a line."""

from itertools import groupby

from sessions.effects.step import effects_of
from sessions.handoff.chain import Leg
from sessions.handoff.content import PacketItem, Worth, entry, fading, remarks
from sessions.handoff.markdown import code
from sessions.handoff.turns import TurnRange
from sessions.model import summary
from sessions.model.events import Event, Kind, Status
from sessions.model.text import one_line
from sessions.progress.ending import CALLS

ATTEMPTS = (Kind.PROMPT, Kind.COMMAND, Kind.EDIT, Kind.SUBAGENT)

_CALLS_TOLD = 40
_OUTPUTS_SHOWN = 6
_RESULT_LINES = 4
_PATHS_NAMED = 6
_LINE_CHARS = 160
_SHORT_OUTPUT_CHARS = 400
_REPORT_CHARS = 700


def deed(event: Event, leg: Leg) -> str:
    if event.kind is Kind.COMMAND:
        return code(event.text.removeprefix(f"cd {leg.session.cwd} && "), 200)
    if event.kind is Kind.SUBAGENT:
        return f"Subagent {code(event.text, 160)}"
    return f"{event.kind.capitalize()} {code(summary.headline(event, 160, leg.session.cwd))}"


def attempts(leg: Leg, events: list[Event], remark: str = "") -> list[PacketItem]:
    """The steps among `events` that were tries at the work."""
    tried = (event for event in events if event.kind in ATTEMPTS)
    return [
        entry(
            deed(event, leg),
            worth,
            remark=remarks(summary.outcome(event), remark),
            step=event.step,
            session=leg.label,
        )
        for event, worth in fading(tried, Worth.BEARINGS + 2, 5)
    ]


def last_calls(turn: TurnRange) -> list[Event]:
    steps = [step for step in turn.leg.steps(*CALLS) if turn.first <= step <= turn.last]
    return [call for call in turn.leg.at(steps[-_CALLS_TOLD:]) if not call.undone]


def told(turn: TurnRange, is_open: bool) -> list[PacketItem]:
    """The last calls of a turn, newest first. A row of edits or of reads takes one line."""
    entries: list[PacketItem] = []
    rows = _rows(last_calls(turn), [event.step for event in turn.spoken])
    # Once a turn has its closing reply, that says more than its steps.
    most = Worth.BEARINGS + 2 if is_open else Worth.USEFUL
    for calls, worth in fading(reversed(rows), most, 3):
        call = calls[-1]
        item = entry(
            _row_text(calls, turn.leg),
            worth - 10 if entries and _is_minor(call, turn.leg) else worth,
            remark=_trouble(call),
            step=call.step,
            session=turn.leg.label,
        )
        if call.kind is Kind.SUBAGENT:
            item.data = one_line(call.output, _REPORT_CHARS)
        elif call.status is Status.REFUSED or (call.failed and call.kind is Kind.TOOL):
            item.data = one_line(call.output, _LINE_CHARS)
        elif is_open and len(entries) < _OUTPUTS_SHOWN and not call.failed:
            item.data = _result(call, turn.leg, _RESULT_LINES if entries else 2 * _RESULT_LINES)
        entries.append(item)
    return entries


def last_lines(output: str, count: int) -> str:
    lines = [line for line in output[-4000:].splitlines() if line.strip()]
    shown = [one_line(line, _LINE_CHARS) for line in lines[-count:]]
    return "\n".join(["[…]", *shown] if len(lines) > count else shown)


def _rows(calls: list[Event], spoken_at: list[int]) -> list[list[Event]]:
    def row_of(call: Event) -> object:
        if call.kind in (Kind.EDIT, Kind.READ) and call.status is Status.OK:
            return call.kind, sum(step < call.step for step in spoken_at)
        return call.step

    return [list(row) for _, row in groupby(calls, row_of)]


def _row_text(calls: list[Event], leg: Leg) -> str:
    first = calls[0]
    if first.kind is Kind.COMMAND:
        if first.by_agent:
            return f"Ran {deed(first, leg)}"
        return f"{'The person' if first.by_user else 'A hook'} ran {deed(first, leg)}"
    if first.kind not in (Kind.EDIT, Kind.READ):
        return deed(first, leg)
    logged = (path for call in calls for path in call.text.splitlines())
    paths = list(dict.fromkeys(summary.relative(path, leg.session.cwd) for path in logged))
    named = ", ".join(code(path) for path in paths[:_PATHS_NAMED])
    more = f" and {len(paths) - _PATHS_NAMED} more" if len(paths) > _PATHS_NAMED else ""
    verb = "Edited" if first.kind is Kind.EDIT else "Read"
    if first.status is not Status.OK:
        verb = f"Tried to {first.kind}"
    return f"{verb} {named}{more}"


def only_looks(call: Event, leg: Leg) -> bool:
    return call.kind is Kind.READ or effects_of(call, leg.session.cwd).idle


def _is_minor(call: Event, leg: Leg) -> bool:
    return call.kind is Kind.TOOL or only_looks(call, leg)


def _result(call: Event, leg: Leg, count: int) -> str:
    """A report is told by its start, and a run by its end. A scrap of a file would say nothing."""
    if call.kind not in (Kind.COMMAND, Kind.TOOL):
        return ""
    if not _is_minor(call, leg):
        return last_lines(call.output, count)
    programs = {run.program for run in effects_of(call, leg.session.cwd).runs} - {"cd", "echo"}
    if programs and "git" not in programs and len(call.output) > _SHORT_OUTPUT_CHARS:
        return ""
    lines = [line for line in call.output[:4000].splitlines() if line.strip()]
    shown = [one_line(line, _LINE_CHARS) for line in lines[: 2 * count]]
    return "\n".join([*shown, "[…]"] if len(lines) > len(shown) else shown)


def _trouble(call: Event) -> str:
    return summary.outcome(call) if call.status is not Status.OK or call.exit_code else ""
