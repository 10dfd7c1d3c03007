"""A session as one HTML page that needs nothing else: no script, no link out, and all text from the log escaped."""

import html
from collections.abc import Iterable, Iterator
from importlib.resources import files

from markdown_it import MarkdownIt

from sessions.model import summary
from sessions.model.events import Event, Kind
from sessions.model.ledger import Ledger
from sessions.model.session import Session
from sessions.model.text import one_line, printable
from sessions.views import ledger as entries
from sessions.views.step_notes import StepNote, findings_by_step
from sessions.views.steps import SPEAKERS, about, details

_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{style}</style></head><body>
<header><h1>{title}</h1><p class="muted">{about}</p></header><div class="columns"><aside>
"""
_DIFF_TONES = {"+": "good", "-": "bad", "@": "info"}
_PROSE = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["image", "link", "autolink", "reference"])
)


def document(
    session: Session, ledger: Ledger, events: Iterable[Event], rewound: set[int]
) -> Iterator[str]:
    style = (files("sessions.styles") / "export.css").read_text("utf-8")
    yield _HEAD.format(title=_text(session.title), about=_text(about(session)), style=style)
    for heading, listed in entries.sections(ledger).items():
        yield f"<h2>{heading}</h2><ul>\n"
        for text, state, source, _ in listed:
            yield f'<li><b class="{state.tone}">{state.sign}</b><div>'
            yield f'<a href="#s{source}">{_text(one_line(text, 400))}</a>'
            yield f'<a class="remark {state.tone}" href="#s{state.step}">{_text(state.text)}</a></div></li>\n'
        yield "</ul>\n"
    yield "</aside><main>\n"
    findings = findings_by_step(ledger, rewound)
    for event in events:
        found = findings.get(event.step, [])
        quiet = " quiet" * (event.kind in summary.NOISE or event.undone)
        yield f'<section id="s{event.step}" class="{event.kind}{quiet}">'
        yield f'<a class="step" href="#s{event.step}">{event.step}</a>'
        yield f"<div>{_step(event, session.cwd)}{''.join(map(_finding, found))}</div></section>\n"
    yield "</main></div></body></html>\n"


def _step(event: Event, root: str) -> str:
    if event.kind is Kind.REPLY:
        return str(_PROSE.render(printable(event.text)))
    if event.kind in SPEAKERS:
        return f'<p class="said">{_text(event.text)}</p>'
    outcome = " ".join(filter(None, (summary.outcome(event), "undone" * event.undone)))
    head = f"{summary.glyph(event)} {_text(summary.headline(event, root=root))}"
    head = f'<span>{head}</span><i class="{"bad" if event.failed else "muted"}">{outcome}</i>'
    blocks = (
        "" if event.kind is Kind.READ else "".join(_block(*each) for each in details(event, root))
    )
    opened = " open" * (event.failed or event.kind is Kind.EDIT)
    return (
        f"<details{opened}><summary>{head}</summary>{blocks}</details>"
        if blocks
        else f'<p class="line">{head}</p>'
    )


def _block(language: str, text: str) -> str:
    lines = _text(text).split("\n")
    if language == "diff":
        lines = [
            f'<span class="{_DIFF_TONES[line[0]]}">{line}</span>'
            if line[:1] in _DIFF_TONES
            else line
            for line in lines
        ]
    return "<pre>" + "\n".join(lines) + "</pre>"


def _finding(finding: StepNote) -> str:
    return f'<p class="finding {finding.tone}">{finding.sign} {_text(finding.text)}</p>'


def _text(text: str) -> str:
    return html.escape(printable(text))
