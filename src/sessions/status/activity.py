"""Works out what one running session is doing.

The agent's own word comes first, then the end of its log, then what our hooks noted, and last
the shape of its steps, which every agent has.
"""

import time
from functools import cached_property
from typing import TYPE_CHECKING

from sessions.indexers.base.presence import Question, Sign
from sessions.ledger.load import load_ledger
from sessions.model.events import Event, Kind, Status
from sessions.model.ledger import Finding
from sessions.model.session import Session
from sessions.model.summary import headline
from sessions.model.text import one_line
from sessions.model.titles import title_from
from sessions.running import notes, processes
from sessions.status.glance import glance_at
from sessions.status.model import Activity
from sessions.status.quotas import limit_in_words
from sessions.store.history import History

if TYPE_CHECKING:
    from sessions.progress.ending import Ending

_STEPS_READ = 40
_DETAIL_CHARS = 200
_CALL_STARTS_SECONDS = 3  # A call that needs no approval has started by then.
_LOGGED_LATE_SECONDS = 2  # A call may reach the log just after its hook has fired.
_CALLS = (Kind.COMMAND, Kind.EDIT, Kind.READ, Kind.TOOL, Kind.SUBAGENT, Kind.PLAN, Kind.QUESTION)
_SPEECH = (Kind.PROMPT, Kind.ANSWER, Kind.REPLY)
_STOPS = ("limit", "error", "interrupt")
_VERBS = {Kind.COMMAND: "run", Kind.EDIT: "edit", Kind.TOOL: "use"}


class Observer:
    """Looks at one session once."""

    def __init__(self, history: History, session: Session, sign: Sign) -> None:
        self._history = history
        self._session = session
        self._sign = sign
        self._glance = glance_at(session)
        self._note = notes.read(session.agent, session.id)
        self._events = _last_events(history, session)

    def activity(self) -> Activity:
        if self._was_reopened():
            return self._limited() or self._idle()
        return self._asking() or self._limited() or self._working() or self._idle()

    def context_tokens(self) -> int:
        for event in reversed(self._events):
            if event.compaction:
                return event.compaction.tokens_after or 0
            if event.context:
                return event.context
        return 0

    def _was_reopened(self) -> bool:
        """The log of a session that was killed in mid-turn still looks busy after a resume."""
        if self._sign.state or self._glance.in_turn is False:
            return False
        question = self._glance.question
        last_sign_of_work = max(self._last_step_time(), question.since if question else 0)
        if not last_sign_of_work:
            return False
        return processes.began_after(self._sign, self._session.agent, last_sign_of_work)

    def _asking(self) -> Activity | None:
        sign = self._sign
        if sign.state not in (None, "asking"):
            return None
        question = self._question()
        if question:
            return Activity("asking", _worded(question), question.since or self._session.updated)
        since = (sign.since or self._session.updated) if sign.state else self._approval_asked_at()
        if since is None:
            return None
        return Activity("asking", self._request() or sign.detail or "waits for approval", since)

    def _question(self) -> Question | None:
        if self._glance.question or self._glance.in_turn is False:
            return self._glance.question
        call = _open_call(self._events)
        if call and call.kind is Kind.QUESTION:
            return Question(self._headline(call), call.time or 0)
        questions = (glance_at(subagent).question for subagent in self._subagents)
        return next(filter(None, questions), None)

    def _approval_asked_at(self) -> float | None:
        """When the agent asked for an approval that it still awaits.

        Nothing tells when the person approves, but the command then starts.
        """
        note = self._note
        call = _open_call(self._events)
        if self._glance.in_turn is False:
            return None
        if note and note.state == "asking":
            if self._last_step_time() > note.time + _LOGGED_LATE_SECONDS:
                return None
            return None if self._runs_a_command(note.time) else note.time
        if self._glance.may_await_approval and call and call.time:
            waited = time.time() - call.time > _CALL_STARTS_SECONDS
            if waited and self._runs_a_command(call.time) is False:
                return call.time
        return None

    def _runs_a_command(self, since: float) -> bool | None:
        return processes.runs_a_command(self._sign, self._session.agent, since)

    def _request(self) -> str:
        """The call that waits for approval, which may be a subagent's."""
        call = _open_call(self._events)
        if call is None or call.kind is Kind.SUBAGENT:
            calls = (_open_call(_last_events(self._history, child)) for child in self._subagents)
            call = next(filter(None, calls), call)
        if call is None:
            return ""
        if call.kind is Kind.PLAN:
            return "approve the plan?"
        if call.kind is Kind.QUESTION:
            return self._headline(call)
        return f"{_VERBS.get(call.kind, 'allow')} {self._headline(call)}?"

    def _limited(self) -> Activity | None:
        limit = self._stop("limit")
        if limit is None or self._sign.state == "working" or self._glance.in_turn:
            return None
        if limit.resets and limit.resets < time.time():
            return Activity("idle", "stopped by a limit that has now reset", limit.resets)
        since = limit.time or self._session.updated
        return Activity("limited", limit_in_words(limit), since, until=limit.resets)

    def _working(self) -> Activity | None:
        if not self._is_in_turn():
            return None
        return Activity("working", self._task(), self._turn_began())

    def _is_in_turn(self) -> bool:
        if self._sign.state:
            return self._sign.state == "working"
        if self._glance.in_turn is not None:
            return self._glance.in_turn
        if self._stop("interrupt", "error"):
            return False
        if self._note:
            return self._note.state != "idle"
        return self._ending().how == "unfinished"

    def _task(self) -> str:
        """The call that is running, else the todo in progress, else the last step."""
        call = _open_call(self._events)
        if call:
            return self._headline(call)
        lists = [event.todos for event in self._events if event.kind is Kind.TODOS]
        todos = lists[-1] if lists else []
        for todo in todos:
            if todo.status == "in_progress":
                return one_line(todo.text, _DETAIL_CHARS)
        shown = [event for event in self._events if event.kind in (*_CALLS, *_SPEECH)]
        if not shown:
            return ""
        last = shown[-1]
        return title_from(last.text) if last.kind in _SPEECH else self._headline(last)

    def _turn_began(self) -> float:
        prompt = self._history.event(self._session.number, self._turn_step)
        return (prompt and prompt.time) or self._sign.since or self._session.started

    def _idle(self) -> Activity:
        since = self._sign.since or self._session.updated
        error = self._stop("error")
        if error:
            detail = one_line(f"stopped: {error.text}", _DETAIL_CHARS)
            return Activity("idle", detail, since, level="warning")
        findings = load_ledger(self._history, self._session).findings
        finding = _foremost(findings, self._turn_step)
        if finding:
            return Activity("idle", finding.text, since, level=finding.level)
        if self._stop("interrupt") or self._glance.in_turn or _open_call(self._events):
            return Activity("idle", "interrupted", since)
        if any(finding.kind == "unchecked" for finding in findings):
            return Activity("idle", "done, unchecked", since)
        return Activity("idle", self._closing_question() or "done", since)

    def _stop(self, *names: str) -> Event | None:
        """The notice on which the log ends, if it has one of these names."""
        for event in reversed(self._events):
            if event.kind is Kind.NOTICE and event.name in _STOPS:
                return event if event.name in names else None
            is_aside = event.kind is Kind.NOTICE or event.text.startswith("/")
            if event.by_agent and not is_aside:
                return None
        return None

    def _closing_question(self) -> str:
        replies = [event.text for event in self._events if event.kind is Kind.REPLY]
        if not replies or not {"?", "？"} & set(replies[-1][-_DETAIL_CHARS:]):
            return ""
        ending = self._ending()
        return title_from(ending.text, _DETAIL_CHARS) if ending.how == "asking" else ""

    def _ending(self) -> "Ending":
        """Reading prose loads the language rules, so it is left to the cases that need it."""
        from sessions.progress.ending import ending_of

        return ending_of(self._history, self._session)

    @cached_property
    def _turn_step(self) -> int:
        prompts = self._history.outline(self._session.number).steps(Kind.PROMPT)
        return prompts[-1] if prompts else 1

    @cached_property
    def _subagents(self) -> list[Session]:
        """The subagents that wrote in this turn, the latest first."""
        began = self._turn_began()
        children = self._history.children(self._session)
        active = [
            child for child in children if child.relation == "subagent" and child.updated >= began
        ]
        return sorted(active, key=lambda child: -child.updated)

    def _last_step_time(self) -> float:
        return max((event.ended or event.time or 0 for event in self._events), default=0)

    def _headline(self, event: Event) -> str:
        return headline(event, _DETAIL_CHARS, self._session.cwd)


def _last_events(history: History, session: Session) -> list[Event]:
    events = history.events(session.number, max(session.steps - _STEPS_READ, 1))
    passive = (Kind.CONTEXT, Kind.INSTRUCTIONS, Kind.REWIND)
    return [event for event in events if not event.undone and event.kind not in passive]


def _open_call(events: list[Event]) -> Event | None:
    """Of the calls since anyone last spoke, the first that has no result."""
    call = None
    for event in reversed(events):
        if event.kind in _SPEECH:
            break
        # A command that went to the background has its answer, and still counts as running.
        if event.kind in _CALLS and event.status is Status.RUNNING and not event.ended:
            call = event
    return call


def _worded(question: Question) -> str:
    from sessions.masking import mask

    text = one_line(mask(question.text), _DETAIL_CHARS)
    if question.is_approval:
        return f"allow {text}?" if text else "waits for approval"
    return text or "has a question"


def _foremost(findings: list[Finding], turn_step: int) -> Finding | None:
    """An alarm before a warning, and the latest first. An earlier turn's warning is old news."""
    alarms = [finding for finding in findings if finding.level == "alarm"]
    warnings = [finding for finding in findings if finding.level == "warning"]
    fresh = [finding for finding in warnings + alarms if finding.step >= turn_step]
    candidates = fresh or alarms
    return candidates[-1] if candidates else None
