import subprocess
import time

import pytest
from rich.cells import cell_len

from sessions.brief.build import brief_of
from sessions.mcp.tools import Tools
from sessions.model.events import Event, Kind, Rewound, Status, Todo
from sessions.views.brief import plain_lines
from tests.handoff.support import (
    FAILURE,
    edit,
    limit,
    prompt,
    ran,
    reply,
    repository,
    session_of,
    story,
)

REQUEST_URL = "https://github.com/acme/shop/pull/7"


def shipping():
    return [
        prompt("Round the cart's totals down."),
        edit("cart.py", diff="@@\n-a = 1\n+a = 2\n+b = 3\n"),
        ran("pytest", FAILURE, 1),
        edit("cart.py", diff="@@\n-b = 3\n+b = 4\n"),
        ran("pytest", "2 passed in 1s"),
        ran("git commit -am 'Round down'", "[fix 1a2b3c4] Round down"),
        ran("gh pr create --fill", REQUEST_URL),
        reply("The totals now round **down**."),
    ]


def counts(brief):
    return {file.path: (file.added, file.removed) for file in brief.files}


def test_the_json_tells_what_happened(cli):
    session_of(shipping())

    brief = cli("brief", "s1", "--json").json

    assert brief["goal"] == "Round the cart's totals down."
    assert brief["state"] == "finished"
    assert [(file["path"], file["added"], file["removed"]) for file in brief["files"]] == [
        ("cart.py", 2, 1)
    ]
    assert [(commit["hash"], commit["subject"]) for commit in brief["commits"]] == [
        ("1a2b3c4", "Round down")
    ]
    assert brief["pull_requests"] == [REQUEST_URL]
    assert [check["outcome"] for check in brief["checks"]] == ["passed"]
    assert brief["findings"] == []


def test_every_front_end_shows_it(cli):
    session_of(shipping())

    page = cli("export", "s1", "--html").out

    for text in (cli("brief", "s1").out, Tools(None).brief("s1"), page.partition("<aside>")[0]):
        assert all(words in text for words in ("+2 -1", "1a2b3c4", REQUEST_URL, "round down."))


@pytest.mark.parametrize(
    ("ending", "state"),
    [
        ([limit()], "limited"),
        ([reply("Shall I push it?")], "asking"),
        ([edit("cart.py")], "unfinished"),
        ([ran("pytest", FAILURE, 1), reply("That is all I could do.")], "answered"),
        ([Event("", Kind.TODOS, todos=[Todo("Write docs")]), reply("Here it is.")], "answered"),
    ],
)
def test_it_says_where_the_work_stands(ending, state):
    assert brief_of(*session_of([prompt("Fix the cart."), *ending])).state == state


def test_a_session_that_was_handed_on_owes_nothing(cli, home):
    session_of(story(), repository(home / "shop"))
    cli("handoff", "s1", "--to", "codex", "--native", "--no-launch")

    brief = cli("brief", "s1", "--json").json

    assert (brief["state"], brief["open"]) == ("handed-on", [])
    assert "Handed on to Codex" in cli("brief", "s1").out


def test_only_changes_that_stand_are_counted():
    refused = edit("refused.py")
    refused.status = Status.REFUSED
    events = [
        prompt("Tidy up."),
        edit("rewound.py"),
        Event("", Kind.REWIND, rewound=Rewound(keys=["s1-2"])),
        edit("draft.py", "add", "+x = 1"),
        ran("rm draft.py"),
        edit("same.py", diff="-a = 1\n+a = 2"),
        edit("same.py", diff="-a = 2\n+a = 1"),
        refused,
        ran("cat > notes.py <<'EOF'\none = 1\ntwo = 2\nEOF"),
        ran("echo x > /tmp/scratch.txt"),
    ]

    assert counts(brief_of(*session_of(events))) == {"notes.py": (2, 0)}


def test_a_change_by_a_command_is_counted_on_the_disk(home):
    shop = repository(home / "shop")
    start = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=shop, text=True).strip()
    (shop / "cart.py").write_text("a = 2\nb = 3\n")
    events = [prompt("Fix it."), ran("sed -i s/1/2/ cart.py")]

    assert counts(brief_of(*session_of(events, shop, commit=start))) == {"cart.py": (2, 1)}


def test_long_pauses_are_not_work():
    events = [
        prompt("Fix it."),
        reply("Fixed."),
        prompt("Thanks, and the docs."),
        reply("Written."),
    ]
    for event, moment in zip(events, (0, 60, 50_000, 50_030), strict=True):
        event.time = 1_700_000_000 + moment

    assert brief_of(*session_of(events)).seconds == 90


@pytest.mark.parametrize(("width", "height"), [(80, 20), (44, 12), (140, 36)])
def test_a_long_session_fits_one_screen(width, height):
    events = [prompt("把购物车的总价改成向下取整。" * 20)]
    for number in range(300):
        events.append(edit(f"a/rather/deep/folder/of/the/shop/and/its/parts/module_{number}.py"))
        events.append(ran("git commit -am x", f"[main {number:07}] Step {number}"))
    events += [ran("pytest", FAILURE, 1), reply("All tests pass.\n\n" + "More words. " * 300)]

    lines = plain_lines(brief_of(*session_of(events)), width, height)

    assert len(lines) <= height
    assert max(map(cell_len, lines)) <= width
    labels = {line[:10].strip() for line in lines}
    assert {"Goal", "State", "Checks", "Files", "Commits", "It said"} <= labels


def test_a_branch_covers_its_sessions_and_no_others(cli, home, monkeypatch):
    shop = repository(home / "shop")
    subprocess.run(["git", "switch", "-qc", "fix"], cwd=shop, check=True)
    monkeypatch.chdir(shop)
    now = time.time()

    def session(name, branch, age, events):
        for event in events:
            event.time = now - age
        session_of(events, shop, name, branch=branch)

    session("other", "main", 400, [prompt("Translate the footer."), edit("footer.py")])
    session("began", "main", 300, shipping())
    session("later", "fix", 200, [prompt("Tell @everyone about <b>tax</b>."), edit("tax.py")])
    session("nameless", "", -5, [prompt("Document the rounding."), edit("docs.md")])

    brief = cli("brief", "--branch", "--json").json
    text = cli("brief", "--branch").out

    assert [line["id"] for line in brief["sessions"]] == ["began", "later", "nameless"]
    assert {file["path"] for file in brief["files"]} == {"cart.py", "tax.py", "docs.md"}
    assert "2 passed, code changed since" in text
    assert "1a2b3c4 Round down" in text
    assert r"\@everyone about \<b\>" in text
    assert len(text.splitlines()) <= 24


def test_a_branch_without_sessions_is_an_error(cli, home, monkeypatch):
    shop = repository(home / "shop")
    session_of([prompt("Fix it.")], shop, branch="other")
    monkeypatch.chdir(shop)

    assert "No session has worked on the branch main" in cli("brief", "--branch").err
