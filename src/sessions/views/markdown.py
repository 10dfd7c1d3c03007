"""A session as Markdown. Whatever comes from the log is fenced or escaped, so it cannot become markup."""

import re
from collections.abc import Iterable, Iterator

from sessions.model import summary
from sessions.model.events import Event, Kind
from sessions.model.ledger import Ledger
from sessions.model.session import Session
from sessions.model.text import one_line, printable, ticks
from sessions.views import ledger as entries
from sessions.views.step_notes import findings_by_step
from sessions.views.steps import SPEAKERS, about, details

_SPECIAL = re.compile(r"[\\`*_\[\]<>&|~#!@$]")


def document(
    session: Session, ledger: Ledger, events: Iterable[Event], rewound: set[int]
) -> Iterator[str]:
    yield f"# {_inline(session.title)}\n\n{_inline(about(session))}\n\n## Ledger\n"
    for heading, listed in entries.sections(ledger).items():
        yield f"\n### {heading}\n\n"
        for text, state, source, _ in listed:
            yield f"- {state.sign} {_inline(text)} (step {source}{'; ' * bool(state.text)}{_inline(state.text)})\n"
    yield "\n## Timeline\n"
    findings = findings_by_step(ledger, rewound)
    for event in events:
        yield _step(event, session.cwd)
        for finding in findings.get(event.step, ()):
            yield f"\n> {finding.sign} {_inline(finding.text)}\n"


def _step(event: Event, root: str) -> str:
    undone = " (undone)" * event.undone
    if speaker := SPEAKERS.get(event.kind):
        level = "**{}**" if event.kind is Kind.REPLY else "### {}"
        return (
            f"\n{level.format(f'{event.step}. {speaker}{undone}')}\n\n{_fenced(event.text, 'text')}"
        )
    outcome = f" ({summary.outcome(event)})" * bool(summary.outcome(event))
    line = _inline(f"{summary.glyph(event)} {summary.headline(event, root=root)}")
    head = f"\n**{event.step}.** {line}{outcome}{undone}\n"
    shown = () if event.kind in summary.NOISE else details(event, root)
    return head + "".join(f"\n{_fenced(text, language)}" for language, text in shown)


def _inline(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text, 1000))


def _fenced(text: str, language: str) -> str:
    text = printable(text).strip("\n")
    return f"{ticks(text)}{language}\n{text}\n{ticks(text)}\n"
