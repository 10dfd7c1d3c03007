"""What really ran, what was claimed, and what went wrong."""

import re
from typing import NamedTuple, get_args

from sessions.handoff.chain import Chain, Leg
from sessions.handoff.content import PacketItem, Section, Worth, entry, fading
from sessions.handoff.markdown import code
from sessions.model import summary
from sessions.model.events import Event, Kind
from sessions.model.ledger import CheckKind, Evidence
from sessions.model.text import one_line

_FAILURES_SHOWN = 8
_STEPS_SHOWN = 12
_CHECKS_KEPT = 200
_TALLY = re.compile(
    r"exit -?\d+|(?:\d+ [a-z]+(?:, )?){1,4}"
)  # Ours, not the tool's: it needs no fence.
ATTEMPTS = (Kind.PROMPT, Kind.COMMAND, Kind.EDIT, Kind.SUBAGENT)


class LastRun(NamedTuple):
    """The last run of a command."""

    run: Evidence
    leg: Leg
    stale: str  # Why its outcome may no longer hold.
    decisive: bool  # No later run says more about the same thing.


def checks(chain: Chain) -> list[LastRun]:
    """Newest first. Of a very long session, the older ones only where they still decide something."""
    found: dict[tuple[str, str], LastRun] = {}
    settled: set[tuple[str, str]] = set()
    seen: set[tuple[str, str]] = set()
    changed_later = False
    for leg in chain.legs:
        for run in reversed(leg.ledger.evidence):
            stale = (
                f"code changed at step {run.stale_at}"
                if run.stale_at
                else "files changed since" * changed_later
            )
            about = {(kind, run.where) for kind in run.about}
            if (
                len(found) < _CHECKS_KEPT
                or not (run.subset or about <= settled)
                or not about <= seen
            ):
                found.setdefault(
                    (run.command, run.where), LastRun(run, leg, stale, not about <= settled)
                )
            seen |= about
            if run.outcome == "failed" or (run.outcome == "passed" and not run.subset):
                settled |= about
        changed_later |= bool(leg.ledger.files)
    return list(found.values())


def evidence(chain: Chain) -> Section:
    latest = checks(chain)
    failing = [each for each in latest if each.decisive and each.run.outcome == "failed"]
    deciding = [each for each in latest if each.decisive and each.run.outcome != "failed"]
    deciding.sort(
        key=lambda each: (bool(each.run.where), each.run.subset, "tests" not in each.run.about)
    )
    entries = [
        *(_run(*each) for each in fading(failing, Worth.FAILURE, 2)),
        *(_run(*each) for each in fading(deciding, Worth.BEARINGS + 5, 12)),
        *(
            _run(*each)
            for each in fading((each for each in latest if not each.decisive), Worth.DETAIL, 3)
        ),
    ]
    for command in dict.fromkeys(
        each.check for each in chain.owed("acceptance", "constraint") if each.check
    ):
        if not any(command in run.command for leg in chain.legs for run in leg.ledger.evidence):
            entries.append(entry(f"Required, and never run: {code(command)}", Worth.RULE))
    if never := [
        kind for kind in get_args(CheckKind) if not any(kind in each.run.about for each in latest)
    ]:
        entries.append(entry(f"Not run: {', '.join(never)}.", Worth.BEARINGS))
    return Section("evidence", "Evidence", entries)


def claims(chain: Chain) -> Section:
    """A claim that a later passing check has overtaken matters little."""
    proved = {kind for each in checks(chain) if _holds(each) for kind in each.run.about}
    doubted: dict[str, list[tuple[str, int, str]]] = {}
    pressing: set[str] = set()
    for leg in chain.legs:
        for claim in reversed(leg.ledger.claims):
            if claim.verdict != "supported":
                text = one_line(claim.text, 140)
                verdict = ": ".join(filter(None, (claim.verdict, one_line(claim.reason, 140))))
                doubted.setdefault(text, []).append((verdict, claim.step, leg.label))
                if claim.about not in proved and claim.verdict != "unknown":
                    pressing.add(text)
    ranked = (
        *fading((text for text in doubted if text in pressing), Worth.FAILURE - 2, 7),
        *fading((text for text in doubted if text not in pressing), Worth.DETAIL + 10, 5),
    )
    entries = []
    for text, worth in ranked:
        _, step, label = doubted[text][0]
        verdicts = dict.fromkeys(verdict for verdict, at, _ in doubted[text] if at == step)
        entries.append(entry(f'"{text}" is {"; ".join(verdicts)}', worth, step=step, session=label))
    return Section("claims", "Claims not to be trusted", entries)


def damage(chain: Chain) -> Section:
    entries: list[PacketItem] = []
    for leg in chain.legs:
        broken = [
            each for each in leg.ledger.obligations if each.status == "broken" and each.decided_at
        ]
        culprits = {
            event.step: event for event in leg.at([each.decided_at or 0 for each in broken])
        }
        for rule, worth in fading(reversed(broken), Worth.FAILURE - 1, 3):
            step, label = chain.place(rule)
            which = (
                "a pinned rule"
                if rule.source == "pin"
                else f"the rule of step {step}{f' of {label}' * bool(label)}"
            )
            culprit = culprits.get(rule.decided_at or 0)
            text = f"{deed(culprit, leg) if culprit else 'A step'} broke {which}: {one_line(rule.reason, 160)}"
            entries.append(entry(text.rstrip(": "), worth, step=rule.decided_at, session=leg.label))
        risks = (risk for risk in reversed(leg.ledger.risks) if risk.step not in culprits)
        for risk, worth in fading(
            (risk for risk in risks if risk.kind != "install"), Worth.USEFUL + 5, 8
        ):
            entries.append(
                entry(
                    f"{risk.kind}: {code(risk.text, 120)}", worth, step=risk.step, session=leg.label
                )
            )
    return Section("damage", "Rules broken and damage done", entries)


def rewound(chain: Chain) -> Section:
    entries = []
    for leg in chain.legs:
        rewinds = [(event, event.rewound) for event in leg.events(Kind.REWIND) if event.rewound]
        cancelled = {details.undoes for _, details in rewinds}
        for rewind, details in reversed(rewinds):
            if rewind.key not in cancelled and not details.undoes:
                steps = [
                    leg.history.step_of(leg.session.number, key) or 0
                    for key in details.keys[:_STEPS_SHOWN]
                ]
                entries += attempts(leg, leg.at(steps), f"rewound at step {rewind.step}")
    return Section("rewound", "Tried and rewound", entries, "Do not repeat these without a reason.")


def attempts(leg: Leg, events: list[Event], remark: str = "") -> list[PacketItem]:
    tried = fading((event for event in events if event.kind in ATTEMPTS), Worth.BEARINGS + 2, 5)
    return [
        entry(
            deed(event, leg),
            worth,
            "; ".join(filter(None, (summary.outcome(event), remark))),
            "",
            event.step,
            leg.label,
        )
        for event, worth in tried
    ]


def deed(event: Event, leg: Leg) -> str:
    what = code(summary.headline(event, 160, leg.session.cwd))
    return what if event.kind is Kind.COMMAND else f"{event.kind.capitalize()} {what}"


def _holds(check: LastRun) -> bool:
    return (
        check.decisive
        and check.run.outcome == "passed"
        and not check.stale
        and not check.run.subset
    )


def _run(check: LastRun, worth: float) -> PacketItem:
    run = check.run
    where = f"in {code(run.where, 80)}" if run.where else ""
    remarks = (
        f"stale: {check.stale}" if check.stale else "",
        "only a part of the suite" * run.subset,
        where,
    )
    output = [
        one_line(line, 140) for line in (run.summary, *run.failures[:_FAILURES_SHOWN]) if line
    ]
    if len(run.failures) > _FAILURES_SHOWN:
        output.append(f"and {len(run.failures) - _FAILURES_SHOWN} more")
    outcome = run.outcome.upper() if run.outcome == "failed" else run.outcome
    if len(output) == 1 and _TALLY.fullmatch(output[0]):
        outcome += f" [{output.pop()}]"
    text = f"{code(run.command, 140)}: {outcome}"
    return entry(
        text, worth, "; ".join(filter(None, remarks)), "\n".join(output), run.step, check.leg.label
    )
