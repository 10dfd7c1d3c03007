"""A rewind in words, for the terminal and the app."""

from collections import Counter
from typing import Literal

from sessions.rewind.model import Action, FilePlan, RewindResult

HEADINGS: dict[Action, tuple[str, Literal["good", "info", "bad", "accent"]]] = {
    "restore": ("restored", "good"),
    "merge": ("merged", "info"),
    "remove": ("removed", "bad"),
    "side": ("side folder", "accent"),
    "leave": ("left alone", "accent"),
    "gone": ("gone", "bad"),
}


def in_order(entries: list[FilePlan]) -> list[FilePlan]:
    return sorted(entries, key=lambda entry: list(HEADINGS).index(entry.action))


def remark(entry: FilePlan) -> str:
    return ": ".join(filter(None, (entry.grade if entry.offered else "", entry.reason)))


def told(outcome: RewindResult) -> list[str]:
    counts = Counter(entry.action for entry in outcome.entries)
    tally = ", ".join(
        f"{counts[action]} {heading}" for action, (heading, _) in HEADINGS.items() if counts[action]
    )
    lines = [
        f"Done: {tally.replace('side folder', 'in the side folder') or 'no file had to change'}."
    ]
    lines += [
        f"{path!r} was written to during the rewind. That version is in the side folder."
        for path in outcome.rescued
    ]
    return lines + [f"Side folder: {outcome.side_folder}"] * bool(outcome.side_folder)
