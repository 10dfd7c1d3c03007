"""A rewind in words, for the terminal and the app."""

from collections import Counter
from typing import Literal

from sessions.model.text import counted
from sessions.rewind.model import WRITING, Action, FilePlan, Listed, Plan, RewindResult

_NAMED = 5
HEADINGS: dict[Action, tuple[str, Literal["good", "info", "bad", "accent"]]] = {
    "restore": ("restored", "good"),
    "merge": ("merged", "info"),
    "remove": ("removed", "bad"),
    "side": ("side folder", "accent"),
    "leave": ("left alone", "accent"),
    "gone": ("gone", "bad"),
}


def in_order(listed: list[Listed]) -> list[Listed]:
    return sorted(listed, key=lambda row: list(HEADINGS).index(row.entry.action))


def remark(entry: FilePlan) -> str:
    return ": ".join(filter(None, (entry.grade if entry.offered else "", entry.reason)))


def nothing_done(plan: Plan) -> str:
    if not plan.empty:
        return "Nothing was changed."
    if plan.has_remarks:
        return "Nothing can be taken back. What is listed above stays as it is."
    return "Nothing to change."


def told(plan: Plan, outcome: RewindResult) -> list[str]:
    counts = Counter(entry.action for entry in outcome.entries)
    words = {action: heading for action, (heading, _) in HEADINGS.items()}
    words["side"] = "in the side folder"
    tally = ", ".join(f"{counts[action]} {words[action]}" for action in words if counts[action])
    lines = [f"Done: {tally or 'no file had to change'}."]
    if stayed := [entry.path for entry in outcome.entries if entry.action not in WRITING]:
        names = ", ".join(map(repr, stayed[:_NAMED]))
        more = f" and {len(stayed) - _NAMED:,} more" if len(stayed) > _NAMED else ""
        lines.append(f"Not taken back: {names}{more}.")
    if plan.commands:
        lines.append(f"What {counted(len(plan.commands), 'command')} changed may remain.")
    for path in outcome.rescued:
        lines.append(f"{path!r} was written to meanwhile. That version is in the side folder.")
    if outcome.side_folder:
        lines.append(f"Side folder: {outcome.side_folder}")
    return lines
