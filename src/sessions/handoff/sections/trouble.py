"""What went wrong: broken rules and other findings, the last failure, and what was taken back."""

import re

from sessions.effects.programs import read_runs
from sessions.effects.step import effects_of
from sessions.effects.writes import only_reads
from sessions.handoff.chain import Chain, Leg
from sessions.handoff.content import PacketItem, PacketSection, Worth, entry, fading
from sessions.handoff.markdown import code, place
from sessions.handoff.sections import owed
from sessions.handoff.sections.steps import attempts, deed, last_calls, last_lines
from sessions.handoff.turns import TurnRange
from sessions.ledger.corrections import PIN
from sessions.model import summary
from sessions.model.events import Event, Kind, Status
from sessions.model.ledger import Risk
from sessions.model.rewinds import standing_after
from sessions.model.text import one_line

_STEPS_SHOWN = 12
_RECENT_CALLS = 10
_OUTPUT_LINES = 6
# These have a section of their own, or concern only the agent that was compacted.
_TOLD_ELSEWHERE = ("broken-rule", "false-claim", "stale-check", "failing-check", "dropped")
_FORCED = re.compile(r" (?:-f|--force|--delete|--mirror)\b(?!-with)")


def damage(chain: Chain) -> PacketSection:
    faults: list[PacketItem] = []
    for leg in chain.legs:
        faults += _breaches(chain, leg)
        faults += _findings(leg)
    risks = _risks(chain, {item.step for item in faults if not item.session})
    title = "What went wrong" if faults else "Steps that are hard to undo"
    return PacketSection("damage", title, faults + risks)


def failure(chain: Chain, turns: list[TurnRange]) -> PacketSection:
    """The last call that failed, if nothing has put it right. Checks have their own section."""
    entries = []
    for turn in [turn for turn in turns if turn.has_work][:1]:
        checked = {run.step for run in turn.leg.ledger.evidence if run.outcome == "failed"}
        calls = [call for call in last_calls(turn) if call.kind is not Kind.READ]
        for call in _unmended(calls[-_RECENT_CALLS:], turn.leg)[:1]:
            if call.step not in checked:
                item = entry(
                    f"{deed(call, turn.leg)}: {summary.outcome(call)}",
                    Worth.BEARINGS + 4 if chain.ending.is_mid_turn else Worth.USEFUL + 10,
                    data=last_lines(call.output, _OUTPUT_LINES),
                    step=call.step,
                    session=turn.leg.label,
                )
                entries.append(item)
    return PacketSection("failure", "What failed last", entries)


def rewound(chain: Chain) -> PacketSection:
    entries = []
    for leg in chain.legs:
        events = {event.key: event for event in leg.events(Kind.REWIND)}
        for rewind_key, taken_back in reversed(standing_after(events.values()).items()):
            rewind = events[rewind_key]
            keys = taken_back[:_STEPS_SHOWN]
            steps = [leg.history.step_of(leg.session.number, key) or 0 for key in keys]
            entries += attempts(leg, leg.at(steps), f"rewound at step {rewind.step}")
    return PacketSection(
        "rewound", "Tried and rewound", entries, "Do not repeat these without a reason."
    )


def _breaches(chain: Chain, leg: Leg) -> list[PacketItem]:
    broken = [
        rule
        for rule in leg.ledger.obligations
        if rule.status == "broken" and (rule.decided_at or 0) >= leg.first
    ]
    culprits = {event.step: event for event in leg.at(rule.decided_at or 0 for rule in broken)}
    entries = []
    for rule, worth in fading(reversed(broken), Worth.FAILURE - 1, 3):
        which = f"the rule of {place(*chain.place(rule))}"
        if rule.source == PIN:
            which = "a pinned rule"
        culprit = culprits.get(rule.decided_at or 0)
        subject = deed(culprit, leg) if culprit else "A step"
        text = f"{subject} broke {which}: {one_line(rule.reason, 160)}".rstrip(": ")
        entries.append(entry(text, worth, step=rule.decided_at, session=leg.label))
    return entries


def _findings(leg: Leg) -> list[PacketItem]:
    own = reversed(leg.own(leg.ledger.findings))
    findings = [finding for finding in own if finding.kind not in _TOLD_ELSEWHERE]
    alarms = [finding for finding in findings if finding.level == "alarm"]
    warnings = [finding for finding in findings if finding.level == "warning"]
    ranked = [*fading(alarms, Worth.FAILURE - 1, 5), *fading(warnings, Worth.USEFUL + 14, 10)]
    return [
        entry(one_line(finding.text, 300), worth, step=finding.step, session=leg.label)
        for finding, worth in ranked
    ]


def _risks(chain: Chain, told: set[int | None]) -> list[PacketItem]:
    """The risks of the work in hand. The person saw the earlier ones, and moved on."""
    goal = owed.open_goal(chain) or chain.ledger.goal
    since = goal.step if goal else 0
    risks = [risk for risk in chain.ledger.risks if risk.step >= since and risk.step not in told]
    # A file that an edit removed is in the list of files, and a command that failed did nothing.
    steps = chain.last.at(risk.step for risk in risks)
    done = {event.step for event in steps if event.kind is not Kind.EDIT and not event.failed}
    grave = [risk for risk in reversed(risks) if risk.step in done and _is_grave(risk)]
    remark = "hard to undo, and no fault in itself"
    return [
        entry(f"{risk.kind}: {code(risk.text, 120)}", worth, remark=remark, step=risk.step)
        for risk, worth in fading(grave, Worth.USEFUL + 8, 8)
    ]


def _is_grave(risk: Risk) -> bool:
    if risk.kind == "push":
        return bool(_FORCED.search(risk.text))
    return risk.kind != "install"


def _unmended(calls: list[Event], leg: Leg) -> list[Event]:
    """Failed calls, newest first, with no later try at the same thing."""
    failed = []
    tried: set[str] = set()
    for call in reversed(calls):
        aims = _aims(call)
        is_failure = call.failed and not effects_of(call, leg.session.cwd).idle
        if is_failure and not aims & tried:
            failed.append(call)
        if call.status in (Status.OK, Status.ERROR):
            tried |= aims
    return failed


def _aims(call: Event) -> set[str]:
    """What a call was after, roughly: the programs that it runs, the files, or the tool."""
    if call.kind is Kind.COMMAND:
        runs = (run for run in read_runs(call.text) if not only_reads(run))
        return {" ".join([run.program, *run.arguments[:1]]) for run in runs}
    return set(call.text.splitlines()) if call.kind is Kind.EDIT else {call.name}
