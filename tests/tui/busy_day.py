"""Adds to the demo a month of usage, and four sessions that are running now."""

import time

from sessions.model.batch import Update
from sessions.model.events import Event, Kind, Status, Todo
from sessions.model.session import SessionInfo
from sessions.model.usage import ModelCall, Quota
from sessions.store import writer
from sessions.store.history import History
from tests.running.support import claude_open, kimi_open

DAY = 86_400
MODELS = {"claude": "claude-opus-4-5", "codex": "gpt-5.4", "kimi": "kimi-k2.5"}
EARLIER_WORK = (
    ("claude", "web", "Lazy-load the product images"),
    ("codex", "billing-api", "Add an index for open invoices"),
    ("claude", "shop", "Explain the tax rules"),
    ("codex", "web", "Upgrade the router"),
    ("kimi", "shop", "Translate the receipts"),
    ("claude", "billing-api", "Review the refund endpoint"),
    ("codex", "shop", "Cache the exchange rates"),
    ("claude", "web", "Fix the focus order of the cart"),
    ("codex", "billing-api", "Log slow queries"),
    ("claude", "shop", "Write tests for gift cards"),
    ("kimi", "web", "Shrink the main bundle"),
)


def log(home, agent, project, title, *events, began, calls=(), quotas=(), branch="main"):
    """Stores a session, and returns its id."""
    steps = [Event("", Kind.PROMPT, title), *events]
    for place, step in enumerate(steps):
        step.key = str(place)
        step.time = began + 20 * place
    session_id = f"{agent}-{title.lower().replace(' ', '-')}-{began:.0f}"
    info = SessionInfo(id=session_id, cwd=str(home / project), branch=branch, model=MODELS[agent])
    history = History()
    with history.database:
        update = Update(info, steps, calls=list(calls), quotas=list(quotas))
        writer.store(history, agent, source=None, update=update, modified=began)
    return session_id


def add_month(home):
    for days_ago in range(3, 30):
        for turn in range(days_ago * 7 % 4):
            agent, project, title = EARLIER_WORK[(2 * days_ago + 3 * turn) % len(EARLIER_WORK)]
            began = time.time() - days_ago * DAY
            size = 1 + (days_ago * 5 + turn * 3) % 7
            call = ModelCall(key="1", time=began, input=9000 * size, output=7000 * size)
            call.cache_read = 20_000 * size
            log(home, agent, project, title, reply("Done."), began=began, calls=[call])


def reply(text, context=0):
    return Event("", Kind.REPLY, text, context=context)


def command(text, context):
    return Event("", Kind.COMMAND, text, status=Status.RUNNING, context=context)


def add_running(home):
    """Returns the ids by state."""
    now = time.time()
    todos = [Todo("Port the cart page", "completed"), Todo("Port the checkout page", "in_progress")]
    edit = Event("", Kind.EDIT, "src/mail.py", context=31_000)
    limit = Event("", Kind.NOTICE, "You've hit your limit", name="limit", resets=now + 7200)
    ids = {
        "asking": log(
            home,
            "claude",
            "billing-api",
            "Drop the legacy invoice tables",
            command("psql -f migrations/0042_drop.sql", 64_000),
            began=now - 1500,
            branch="drop-legacy",
        ),
        "limited": log(
            home,
            "claude",
            "web",
            "Move the forms to the new validator",
            reply("The address form is next.", 172_000),
            limit,
            began=now - 500,
            branch="validator",
        ),
        "idle": log(
            home,
            "kimi",
            "billing-api",
            "Send a reminder for late invoices",
            Event("", Kind.COMMAND, "pytest", output="12 passed in 0.4s", exit_code=0),
            edit,
            reply("Reminders go out after seven days."),
            began=now - 1700,
            branch="reminders",
        ),
        "working": log(
            home,
            "claude",
            "web",
            "Port the pages to the new router",
            Event("", Kind.TODOS, todos=todos, context=88_000),
            began=now - 1300,
            branch="router",
        ),
    }
    quotas = [Quota(300, 22, now + 9000, now), Quota(10_080, 41, now + 3 * DAY, now)]
    log(home, "codex", "web", "Name the new routes", reply("Done."), began=now - DAY, quotas=quotas)
    for state in ("asking", "limited", "working"):
        set_state(home, ids[state], state, since=now - 180)
    kimi_open(home, ids["idle"])
    return ids


def set_state(home, session_id, state, since=None):
    """Has Claude Code report a state of its own."""
    status = {"asking": "waiting", "working": "busy"}.get(state, "idle")
    updated = (since or time.time()) * 1000
    return claude_open(home, session_id, status=status, name=session_id, statusUpdatedAt=updated)
