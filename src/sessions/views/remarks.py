"""What there is to say about an obligation, in a few words, for every view of a ledger."""

from sessions.model.ledger import Ledger, Obligation

_STEPS_NAMED = 3


def fates(ledger: Ledger) -> dict[str, str]:
    """What compactions did to each obligation, in words, by its id."""
    lost: dict[str, str] = {}
    for boundary in ledger.compactions:
        earlier = {name: was for name, was in lost.items() if was.startswith("dropped")}
        lost = {name: earlier.get(name, f"dropped at {boundary.step}") for name in boundary.dropped}
        lost |= dict.fromkeys(boundary.unknown, f"perhaps lost at {boundary.step}")
        lost |= dict.fromkeys(boundary.restored, f"restored after {boundary.step}")
    return lost


def remark(obligation: Obligation, lost: dict[str, str]) -> str:
    """`lost` comes from `fates`."""
    status = obligation.status
    verdict: str = "" if status == "open" else status
    if obligation.decided_at:
        verdict = f"{status} at {obligation.decided_at}"
    parts = [": ".join(filter(None, (verdict, obligation.reason)))]
    if obligation.in_progress:
        parts.append("in progress")
    if obligation.broken_at and status != "broken":
        parts.append(f"was broken at {obligation.broken_at}")
    if obligation.in_force:
        parts.append(lost.get(obligation.id, ""))
    if status != "broken":
        parts.append(_at("may be broken at", obligation.suspects))
    parts.append(_at("not given to the subagent at", obligation.not_given))
    if obligation.inherited_from:
        parts.append(f"from session {obligation.inherited_from[:8]}")
    return "; ".join(filter(None, parts))


def _at(words: str, steps: list[int]) -> str:
    more = "…" if len(steps) > _STEPS_NAMED else ""
    return f"{words} {', '.join(map(str, steps[:_STEPS_NAMED]))}{more}" if steps else ""
