"""A session as one HTML page with no script and no link out. All text from the log is escaped."""

import html
from collections.abc import Iterable, Iterator
from importlib.resources import files

from markdown_it import MarkdownIt

from sessions.brief.model import Brief
from sessions.model.events import Event, Kind
from sessions.model.ledger import Ledger
from sessions.model.session import Session
from sessions.model.text import one_line, printable
from sessions.views.brief import BriefRow, parts
from sessions.views.ledger import sections
from sessions.views.step_notes import StepNote, findings_by_step
from sessions.views.steps import DIFF_TONES, StepRow, TextBlock, about, exported_text, step_rows

_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{style}</style></head><body>
<header><h1>{title}</h1><p class="muted">{about}</p></header>
"""
_BRIEF_ROWS = 6
_PROSE = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["image", "link", "autolink", "reference"])
)


def document(
    session: Session, brief: Brief, ledger: Ledger, events: Iterable[Event], rewound: set[int]
) -> Iterator[str]:
    style = (files("sessions.styles") / "export.css").read_text("utf-8")
    yield _HEAD.format(title=_text(session.title), about=_text(about(session)), style=style)
    yield from _brief(brief)
    yield '<div class="columns"><aside>\n'
    for heading, listed, _ in sections(ledger, root=session.cwd):
        yield f"<h2>{heading}</h2><ul>\n"
        for text, state, source, _ in listed:
            yield f'<li><b class="{state.tone}">{state.sign}</b><div>'
            yield f'<a href="#s{source}">{_text(one_line(text, 400))}</a>'
            yield f'<a class="remark {state.tone}" href="#s{state.step}">{_text(state.text)}</a>'
            yield "</div></li>\n"
        yield "</ul>\n"
    yield "</aside><main>\n"
    for row in step_rows(session, events, findings_by_step(ledger, rewound)):
        classes = f"{row.kind} quiet" if row.minor or row.undone else row.kind
        yield f'<section id="s{row.step}" class="{classes}">'
        yield f'<a class="step" href="#s{row.step}" title="{row.clock}">{row.step}</a>'
        yield f"<div>{_step(row)}{''.join(map(_finding, row.notes))}</div></section>\n"
    yield "</main></div></body></html>\n"


def _brief(brief: Brief) -> Iterator[str]:
    yield '<dl class="brief">\n'
    for label, rows in parts(brief).items():
        shown = "".join(map(_brief_row, rows[:_BRIEF_ROWS]))
        if len(rows) > _BRIEF_ROWS:
            rest = "".join(map(_brief_row, rows[_BRIEF_ROWS:]))
            shown += f"<details><summary>{len(rows) - _BRIEF_ROWS} more</summary>{rest}</details>"
        yield f"<dt>{label}</dt><dd>{shown}</dd>\n"
    yield "</dl>\n"


def _brief_row(row: BriefRow) -> str:
    tone = row.tone or ""
    text = f'<span class="{tone}">{_text(row.sign or row.text)}</span>'
    if row.sign:
        text += f" {_text(row.text)}"
    if row.step:
        text = f'<a href="#s{row.step}">{text}</a>'
    return f'<p>{text} <i class="muted">{_text(row.aside)}</i></p>'


def _step(row: StepRow) -> str:
    if row.speech and row.speech.form == "markdown":
        return str(_PROSE.render(printable(row.speech.text)))
    if row.speech:
        return f'<p class="said">{_text(row.speech.text)}</p>'
    head = f"<span>{row.sign} {_text(row.headline)}</span>"
    head += f'<i class="{row.outcome_tone}">{row.remark}</i>'
    if not row.details or row.kind is Kind.READ:
        return f'<p class="line">{head}</p>'
    tag = "<details open>" if row.failure or row.kind is Kind.EDIT else "<details>"
    return f"{tag}<summary>{head}</summary>{''.join(map(_block, row.details))}</details>"


def _block(block: TextBlock) -> str:
    lines = _text(exported_text(block)).split("\n")
    if block.form == "diff":
        lines = [_diff_line(line) for line in lines]
    return "<pre>" + "\n".join(lines) + "</pre>"


def _diff_line(line: str) -> str:
    tone = DIFF_TONES.get(line[:1])
    return f'<span class="{tone}">{line}</span>' if tone else line


def _finding(finding: StepNote) -> str:
    return f'<p class="finding {finding.tone}">{finding.sign} {_text(finding.text)}</p>'


def _text(text: str) -> str:
    return html.escape(printable(text))
