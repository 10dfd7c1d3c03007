"""A step as a row. `show`, the app, MCP, Markdown and HTML only paint what is made here."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeGuard

from sessions.model import summary
from sessions.model.events import Event, FileChange, Kind, Status
from sessions.model.session import Session
from sessions.model.text import counted, folder_name, one_line
from sessions.views.step_notes import StepNote, Tone

Notes = Mapping[int, Sequence[StepNote]]
Form = Literal["words", "markdown", "command", "text", "todos", "diff", "output"]

TODO_BOXES = {"completed": "[x]", "cancelled": "[-]", "in_progress": "[~]", "pending": "[ ]"}
DIFF_TONES: dict[str, Tone] = {"+": "good", "-": "bad", "@": "info"}

_SPEAKERS = {
    Kind.PROMPT: "You",
    Kind.ANSWER: "You answered",
    Kind.TASK: "Task",
    Kind.REPLY: "Agent",
    Kind.QUESTION: "Agent asked",
}
_SIGN_TONES: dict[Kind, Tone] = {
    Kind.PROMPT: "accent",
    Kind.ANSWER: "accent",
    Kind.QUESTION: "accent",
    Kind.COMMAND: "info",
    Kind.EDIT: "good",
    Kind.COMPACTION: "accent",
    Kind.REWIND: "accent",
}
_IN_MARKDOWN = frozenset(
    {Kind.PLAN, Kind.SKILL, Kind.INSTRUCTIONS, Kind.SUBAGENT, Kind.HANDOFF, Kind.THINKING}
)
_HEADLINE_CHARS = 400
_FAILURE_LINES = 6
_LONG_SECONDS = 10
_LATEST_TIME = 2**32  # A damaged log may hold a time that the system cannot format.
_EXPORTED_LINES = 60
_EXPORTED_CHARS = 6000


class TextBlock(NamedTuple):
    """A piece of a step's text. Its form says how to paint it."""

    form: Form
    text: str
    title: str = ""


class StepRow(NamedTuple):
    step: int
    kind: Kind
    sign: str
    tone: Tone  # Of the sign.
    headline: str
    speaker: str  # Empty unless the step is part of the conversation.
    speech: TextBlock | None  # What the speaker said. It stands in place of the headline.
    outcome: str  # Such as "exit 1" or "+3 -1".
    outcome_tone: Tone
    clock: str  # When it began, as "14:05".
    duration: str  # Only of a call that took long.
    minor: bool  # A read, a thought or the like, which a reader mostly skips.
    undone: bool
    failure: list[str]  # The last lines that a failed step printed.
    details: list[TextBlock]  # All that it holds beyond its headline or speech.
    notes: list[StepNote]

    @property
    def remark(self) -> str:
        """The outcome and the duration together."""
        return ", ".join(filter(None, (self.outcome, self.duration)))


def step_row(event: Event, root: str, notes: Iterable[StepNote] = ()) -> StepRow:
    """Paths under `root` are shown relative to it."""
    headline = summary.headline(event, _HEADLINE_CHARS, root)
    speech = _speech(event)
    notes = list(notes)
    for todo in event.todos:
        if todo.status == "in_progress":
            notes.append(StepNote(event.step, "◐", "muted", f"in progress: {one_line(todo.text)}"))
    if event.undone:
        notes.insert(0, StepNote(event.step, "↶", "faint", "undone in the agent"))
    return StepRow(
        step=event.step,
        kind=event.kind,
        sign=summary.glyph(event),
        tone=_SIGN_TONES.get(event.kind, "muted"),
        headline=headline,
        speaker=_SPEAKERS.get(event.kind, ""),
        speech=speech,
        outcome=summary.outcome(event),
        outcome_tone=_outcome_tone(event),
        clock=clock_of(event),
        duration=_duration(event),
        minor=event.kind in summary.NOISE,
        undone=event.undone,
        failure=_failure(event),
        details=[] if speech else list(_details(event, headline, root)),
        notes=notes,
    )


def step_rows(session: Session, events: Iterable[Event], notes: Notes) -> Iterator[StepRow]:
    for event in events:
        yield step_row(event, session.cwd, notes.get(event.step, ()))


def clock_of(event: Event) -> str:
    return _local_time("%H:%M", event.time)


def day_of(event: Event) -> str:
    return _local_time("%a %d %b %Y", event.time)


def about(session: Session) -> str:
    """A session in one line, for the head of a document."""
    facts = (
        session.agent,
        folder_name(session.project),
        session.branch,
        session.model,
        _local_time("%Y-%m-%d %H:%M", session.started),
        counted(session.steps, "step"),
        session.id,
    )
    return " · ".join(filter(None, facts))


def exported_text(block: TextBlock) -> str:
    """A block under its title. Of a long output, a document keeps only the end."""
    if block.form != "output":
        return "\n".join(filter(None, (block.title, block.text)))
    ending = "\n".join(block.text[-_EXPORTED_CHARS:].split("\n")[-_EXPORTED_LINES:])
    if ending == block.text:
        return ending
    return f"[{len(block.text) - len(ending):,} earlier characters left out]\n{ending}"


def _speech(event: Event) -> TextBlock | None:
    if event.kind not in _SPEAKERS:
        return None
    text = event.text.strip()
    if event.kind is Kind.REPLY:
        return TextBlock("markdown", text)
    if event.kind is Kind.ANSWER and event.name:
        return TextBlock("words", f"{event.name} → {text}")
    return TextBlock("text" if event.kind is Kind.QUESTION else "words", text)


def _details(event: Event, headline: str, root: str) -> Iterator[TextBlock]:
    text = event.text.strip()
    if event.kind not in (Kind.EDIT, Kind.READ) and text not in headline:
        yield TextBlock(_form(event.kind), text)
    if event.todos:
        lines = (f"{TODO_BOXES[todo.status]} {one_line(todo.text, 2000)}" for todo in event.todos)
        yield TextBlock("todos", "\n".join(lines))
    for change in event.changes:
        yield TextBlock("diff", change.diff, _change_title(change, root))
    if event.output.strip():
        yield TextBlock("output", event.output.rstrip().lstrip("\n"))


def _form(kind: Kind) -> Form:
    if kind is Kind.COMMAND:
        return "command"
    return "markdown" if kind in _IN_MARKDOWN else "text"


def _change_title(change: FileChange, root: str) -> str:
    title = f"{change.action} {summary.relative(change.path, root)}"
    if change.moved_to:
        return f"{title} → {summary.relative(change.moved_to, root)}"
    return title


def _outcome_tone(event: Event) -> Tone:
    if event.failed:
        return "bad"
    return "faint" if event.status is Status.OK else "accent"


def _failure(event: Event) -> list[str]:
    if not event.failed:
        return []
    lines = event.output.rstrip().rsplit("\n", _FAILURE_LINES)[-_FAILURE_LINES:]
    return [line for line in lines if line.strip()]


def _duration(event: Event) -> str:
    if not (_is_plausible(event.time) and _is_plausible(event.ended)):
        return ""
    if event.ended - event.time < _LONG_SECONDS:
        return ""
    minutes, seconds = divmod(round(event.ended - event.time), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours}h {minutes:02}m"
    return f"{minutes}m {seconds:02}s" if minutes else f"{seconds}s"


def _local_time(form: str, moment: float | None) -> str:
    return time.strftime(form, time.localtime(moment)) if _is_plausible(moment) else ""


def _is_plausible(moment: float | None) -> TypeGuard[float]:
    return moment is not None and 0 < moment < _LATEST_TIME
