"""Sections as Markdown in which nothing from a log can pass for the packet's own structure."""

from collections.abc import Iterable

from sessions.handoff.content import PacketItem, Section
from sessions.model.text import one_line, ticks

GAP = "[…] "


def code(text: str, limit: int = 160) -> str:
    """A command or a path, on one line."""
    line = one_line(text, limit)
    fence = ticks(line, 1)
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def quoted(text: str) -> str:
    """Every line after the first is a quotation, so a heading or a fence in it stays inside its entry."""
    return text.replace("\n", "\n  > ")


def heading(section: Section) -> str:
    return f"\n## {section.title}\n" + (f"{section.lead}\n" if section.lead else "")


def item(entry: PacketItem, text: str) -> str:
    place = (
        f"step {entry.step}{f' of {entry.session}' if entry.session else ''}" if entry.step else ""
    )
    remark = "; ".join(filter(None, (place, entry.remark)))
    return f"- {quoted(text)}{f' ({remark})' if remark else ''}\n{_fenced(entry.data)}"


def document(sections: Iterable[Section]) -> str:
    return "".join(
        heading(each) + "".join(item(entry, entry.text) for entry in each.entries)
        for each in sections
    )


def _fenced(data: str) -> str:
    if not data:
        return ""
    fence = ticks(data)
    return "".join(f"  {line}\n" for line in (f"{fence}data", *data.splitlines(), fence))
