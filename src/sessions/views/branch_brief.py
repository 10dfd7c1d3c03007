"""A branch's brief as about 20 lines of Markdown, for the description of a pull request."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sessions.brief.model import Brief
from sessions.effects.paths import is_absolute
from sessions.handoff.markdown import code
from sessions.handoff.targets import title_of
from sessions.model.text import counted, one_line
from sessions.views import brief as rows
from sessions.views.markdown import escaped

_SESSIONS = 3
_FILES = 5
_COMMITS = 4
_ITEMS = 3
_CODE_SPAN = re.compile(r"(?<!`)(`[^`]+`)(?!`)")


def markdown(brief: Brief) -> str:
    """Files outside the project are left out, since it is meant to be published."""
    agents = ", ".join(dict.fromkeys(title_of(line.agent) for line in brief.sessions))
    facts = [f"{counted(len(brief.sessions), 'session')} of {agents}", rows.effort(brief)]
    lines = [f"### Agent sessions on {code(brief.branch)}", " · ".join(filter(None, facts)), ""]
    return "\n".join([*lines, *_items(brief)])


def _items(brief: Brief) -> Iterator[str]:
    titles = dict.fromkeys(_prose(one_line(line.title, 120)) for line in brief.sessions)
    yield from _listed("Asked for", list(titles), _SESSIONS)
    yield f"- **State:** {_prose(rows.state_row(brief).text)}"
    files = [file for file in brief.files if not is_absolute(file.path)]
    if files:
        named = [f"{code(file.path)} {rows.file_counts(file)}" for file in files[:_FILES]]
        more = [f"and {len(files) - _FILES} more"] if len(files) > _FILES else []
        totals = rows.file_totals(replace(brief, files=files))
        yield f"- **Changed:** {totals}: {', '.join(named + more)}"
    commits = [f"{commit.hash[:7]} {_prose(commit.subject)}".strip() for commit in brief.commits]
    yield from _listed("Commits", commits, _COMMITS)
    if brief.pull_requests:
        yield f"- **Pull requests:** {', '.join(brief.pull_requests[-_ITEMS:])}"
    checks = [
        f"{row.sign} {code(row.text, 100)}: {_prose(row.aside)}" if row.sign else row.text
        for row in rows.check_rows(brief)
    ]
    yield from _listed("Last checks", checks, _ITEMS)
    findings = [f"{row.sign} {_prose(row.text)}" for row in rows.finding_rows(brief)]
    yield from _listed("Findings", findings or ["none"], _ITEMS)
    yield from _listed("Still open", [_prose(one_line(item)) for item in brief.open], _ITEMS - 1)


def _prose(text: str) -> str:
    """Escaped, but for its code spans, in which nothing is acted on."""
    parts = _CODE_SPAN.split(one_line(text, 1000))
    return "".join(part if place % 2 else escaped(part) for place, part in enumerate(parts))


def _listed(label: str, items: list[str], most: int) -> Iterator[str]:
    if len(items) == 1:
        yield f"- **{label}:** {items[0]}"
    elif items:
        yield f"- **{label}:**"
        yield from (f"  - {item}" for item in items[: most - 1])
        more = f" (and {len(items) - most} more)" if len(items) > most else ""
        yield from (f"  - {item}{more}" for item in items[most - 1 : most])
