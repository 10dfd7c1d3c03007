"""A session as Markdown. Text from the log is fenced or escaped, so it cannot become markup."""

import re
from collections.abc import Iterable, Iterator

from sessions.model.events import Event
from sessions.model.ledger import Ledger
from sessions.model.session import Session
from sessions.model.text import one_line, printable, ticks
from sessions.views.ledger import sections
from sessions.views.step_notes import findings_by_step
from sessions.views.steps import StepRow, about, exported_text, step_rows

_SPECIAL = re.compile(r"[\\`*_\[\]<>&|~#!@$]")
_LANGUAGES = {"command": "sh", "diff": "diff"}


def document(
    session: Session, ledger: Ledger, events: Iterable[Event], rewound: set[int]
) -> Iterator[str]:
    yield f"# {_inline(session.title)}\n\n{_inline(about(session))}\n\n## Ledger\n"
    for heading, listed, _ in sections(ledger, root=session.cwd):
        yield f"\n### {heading}\n\n"
        for text, state, source, _ in listed:
            remark = f"; {_inline(state.text)}" if state.text else ""
            yield f"- {state.sign} {_inline(text)} (step {source}{remark})\n"
    yield "\n## Timeline\n"
    for row in step_rows(session, events, findings_by_step(ledger, rewound)):
        yield _step(row)
        for note in row.notes:
            yield f"\n> {note.sign} {_inline(note.text)}\n"


def _step(row: StepRow) -> str:
    if row.speech:
        label = f"{row.step}. {row.speaker}"
        head = f"### {label}" if row.speech.form == "words" else f"**{label}**"
        return f"\n{head}\n\n{_fenced(row.speech.text, 'text')}"
    head = f"\n**{row.step}.** {_inline(f'{row.sign} {row.headline}')}"
    head += f" ({row.remark})\n" if row.remark else "\n"
    if row.minor:
        return head
    blocks = (
        _fenced(exported_text(block), _LANGUAGES.get(block.form, "text")) for block in row.details
    )
    return "\n".join([head, *blocks])


def escaped(text: str) -> str:
    """`text` with nothing that Markdown or a forge would act on."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def _inline(text: str) -> str:
    return escaped(one_line(text, 1000))


def _fenced(text: str, language: str) -> str:
    text = printable(text).strip("\n")
    return f"{ticks(text)}{language}\n{text}\n{ticks(text)}\n"
