from sessions.model.events import Compaction, Event, Kind, Todo
from sessions.model.session import Tokens
from tests.evidence.support import FAILED, PASSED, ROOT, edit, numbered, prompt, run, say
from tests.support import stored

START = 1_700_000_000


def long_task(readable=True):
    summary = "Fixing the cart. Never delete data/. Next, round the prices. All tests pass."
    if not readable:
        summary = ""
    return numbered(
        [
            prompt("Fix the cart. Never delete data/.\nDo not add new dependencies."),
            Event("", Kind.TODOS, todos=[Todo("Round the prices"), Todo("Translate the invoice")]),
            run("cat shop/cart.py", "def total(): ..."),
            run("pytest", PASSED),
            say("Tests pass."),
            edit(),
            run("pytest", FAILED, 1),
            Event("", Kind.COMPACTION, summary, compaction=Compaction(readable=readable)),
            run("cat shop/cart.py", "def total(): ..."),
            run("ls", "shop"),
            edit(),
            say("All tests pass."),
        ],
        START,
    )


def ratio(figures, name):
    share = figures[name]
    return share["count"], share["of"], [trace["step"] for trace in share["steps"]]


def test_the_six_figures_and_their_steps(cli):
    stored(long_task(), cwd=ROOT, tokens=Tokens(100, 50, 10))
    stored(
        numbered([say("Looked.")], START),
        "child",
        cwd=ROOT,
        parent="s1",
        relation="subagent",
        tokens=Tokens(1, 2, 3),
    )
    [figures] = cli("audit", "s1", "--json").json["rows"]
    assert ratio(figures, "constraints_retained") == (1, 2, [8])
    assert [trace["text"] for trace in figures["open_items_lost"]["steps"]] == [
        "lost: Translate the invoice"
    ]
    assert ratio(figures, "work_repeated") == (1, 3, [9])
    assert ratio(figures, "false_green") == (1, 2, [12])
    assert ratio(figures, "summary_conflicts") == (1, 1, [8])
    latency = figures["recovery_latency"]
    assert (latency["median_calls"], latency["median_seconds"]) == (2, 30)
    assert figures["tokens"] == {"input": 101, "cached": 52, "output": 13}
    assert figures["active_seconds"] == 110


def test_an_encrypted_summary_is_unknown_and_not_lost(cli):
    stored(long_task(readable=False), cwd=ROOT)
    [figures] = cli("audit", "s1", "--json").json["rows"]
    assert (figures["constraints_retained"]["of"], figures["constraints_retained"]["unknown"]) == (
        0,
        2,
    )
    assert figures["open_items_lost"]["count"] == 0


def test_a_fork_does_not_count_its_parents_steps(cli):
    events = long_task()
    for event in events[:-1]:
        event.inherited = True
    stored(events, cwd=ROOT)
    [figures] = cli("audit", "s1", "--json").json["rows"]
    assert (figures["compactions"], ratio(figures, "false_green")) == (0, (1, 1, [12]))


def test_totals_per_project_and_agent(cli):
    for name, agent, folder in (
        ("a", "codex", ROOT),
        ("b", "claude", ROOT),
        ("c", "claude", "/srv/api"),
    ):
        stored(long_task(), name, agent, cwd=folder)
    for by, expected in (
        ("project", {ROOT: 4, "/srv/api": 2}),
        ("agent", {"codex": 2, "claude": 4}),
    ):
        report = cli("audit", "--by", by, "--json").json
        assert {row["name"]: row["false_green"]["of"] for row in report["rows"]} == expected
        assert report["total"]["sessions"] == 3
    assert "3/6 50%" in next(
        line for line in cli("audit").out.splitlines() if line.startswith("total")
    )
    assert "repeats step 3: cat shop/cart.py" in cli("audit", "a").out
