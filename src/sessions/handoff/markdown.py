"""Sections as Markdown in which nothing from a log can pass for the packet's own structure."""

from collections.abc import Iterable

from sessions.handoff.content import PacketItem, PacketSection, remarks
from sessions.model.text import one_line, ticks

GAP = "[…] "


def code(text: str, limit: int = 160) -> str:
    """A command or a path, on one line."""
    line = one_line(text, limit)
    fence = ticks(line, 1)
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def quoted(entry: PacketItem, text: str) -> str:
    """Every later line is a quotation, so a heading or a fence in it stays inside its item."""
    return text.replace("\n", "\n> " if entry.speaker else "\n  > ")


def heading(section: PacketSection) -> str:
    lead = f"{section.lead}\n" if section.lead else ""
    return f"\n## {section.title}\n{lead}"


def item(entry: PacketItem, text: str) -> str:
    remark = remarks(place(entry.step, entry.session), entry.remark)
    aside = f" ({remark})" if remark else ""
    if entry.speaker:
        return f"\n{entry.speaker}{aside}:\n> {quoted(entry, text)}\n{_fenced(entry.data)}"
    return f"- {quoted(entry, text)}{aside}\n{_fenced(entry.data)}"


def place(step: int | None, session: str) -> str:
    if not step:
        return ""
    return f"step {step} of {session}" if session else f"step {step}"


def document(sections: Iterable[PacketSection]) -> str:
    parts = []
    for section in sections:
        parts.append(heading(section))
        parts += [item(entry, entry.text) for entry in section.entries]
    return "".join(parts)


def _fenced(data: str) -> str:
    if not data:
        return ""
    fence = ticks(data)
    return "".join(f"  {line}\n" for line in (f"{fence}data", *data.splitlines(), fence))
