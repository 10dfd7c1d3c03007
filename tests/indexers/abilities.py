"""Writes the table in docs/agents.md: python -m tests.generated

What a row says can be read is what the conformance test finds in that agent's fixture.
"""

import re
from pathlib import Path

from sessions.indexers import registry
from tests.indexers.fixtures import fixtures

PAGE = Path(__file__).parents[2] / "docs/agents.md"
HEADINGS = (
    "Agent",
    "Name",
    "Tested against",
    "Outcomes",
    "Edits",
    "Todos",
    "Goals",
    "Subagents",
    "Compactions",
)
MORE_HEADINGS = "Tokens", "Resume", "Handoff", "Hooks"
TESTED = {
    "program": "the program",
    "sample": "a sample",
    "source": "its source only (experimental)",
}
_TABLE = re.compile(r"^\| Agent \| Name \|.*\n(?:\|.*\n)*", re.MULTILINE)


def table():
    rows = [(*HEADINGS, *MORE_HEADINGS)]
    rows.append(("---",) * len(rows[0]))
    for name in sorted(registry.names(), key=lambda name: registry.agent(name).title.lower()):
        generations = [fixture for fixture in fixtures() if fixture.agent == name]
        rows += [_row(fixture, is_first=fixture is generations[0]) for fixture in generations]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def page():
    return _TABLE.sub(lambda _: table(), PAGE.read_text(encoding="utf-8"))


def _row(fixture, is_first):
    agent = registry.agent(fixture.agent)
    read = [
        fixture.outcomes,
        *map(fixture.can, ("edit", "todos", "goal", "subagent", "compaction")),
    ]
    offered = [
        agent.resume,
        agent.launch or registry.native(agent.name),
        registry.hooks(agent.name),
    ]
    offers = ["yes" if able else "no" for able in offered]
    return (
        agent.title + (f" ({fixture.generation})" if fixture.generation else ""),
        f"`{agent.name}`",
        TESTED[fixture.tested or agent.tested],
        *("yes" if able else "no" for able in (*read, fixture.counts_tokens)),
        *(offer if is_first else "" for offer in offers),
    )
