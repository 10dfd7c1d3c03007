"""What there is to say about an obligation, in a few words, for every view of a ledger."""

from sessions.model.ledger import Ledger, Obligation

_STEPS_NAMED = 3


def fates(ledger: Ledger) -> dict[str, str]:
    """By id, for each obligation that the latest compactions left out of the model's sight: since when."""
    lost: dict[str, str] = {}
    for boundary in ledger.compactions:
        earlier = {each: was for each, was in lost.items() if was.startswith("dropped")}
        lost = {each: earlier.get(each, f"dropped at {boundary.step}") for each in boundary.dropped}
        lost |= dict.fromkeys(boundary.unknown, f"perhaps lost at {boundary.step}")
        lost |= dict.fromkeys(boundary.restored, f"restored after {boundary.step}")
    return lost


def remark(obligation: Obligation, lost: dict[str, str]) -> str:
    """`lost` comes from `fates`."""
    status = obligation.status
    verdict = (
        f"{status} at {obligation.decided_at}"
        if obligation.decided_at
        else ""
        if status == "open"
        else status
    )
    parts = [
        ": ".join(filter(None, (verdict, obligation.reason))),
        "in progress" if obligation.in_progress else "",
        f"was broken at {obligation.broken_at}"
        if obligation.broken_at and status != "broken"
        else "",
        lost.get(obligation.id, "") if obligation.in_force else "",
        _at("may be broken at", obligation.suspects) if status != "broken" else "",
        _at("not given to the subagent at", obligation.not_given),
        f"from session {obligation.inherited_from[:8]}" if obligation.inherited_from else "",
    ]
    return "; ".join(filter(None, parts))


def _at(words: str, steps: list[int]) -> str:
    more = "…" if len(steps) > _STEPS_NAMED else ""
    return f"{words} {', '.join(map(str, steps[:_STEPS_NAMED]))}{more}" if steps else ""
