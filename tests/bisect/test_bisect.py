import math
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from sessions.checkpoints import catalog, journal
from sessions.model.events import Event, Kind
from tests.checkpoints.support import Agent, tree_of

SEEDS = int(os.environ.get("SESSIONS_SEEDS", "5"))
CHECK = "! grep -rq BROKEN src"
UNITTEST = "python3 -m unittest"
TEST = """\
import unittest

class Price(unittest.TestCase):
    def test_it(self):
        self.assertEqual(open("src/price").read().strip(), "1")
"""


@pytest.fixture
def agent(project):
    project.commit({"src/price": "1\n", "test_price.py": TEST, ".gitignore": "ignored/\n.env\n"})
    return Agent(project)


def three_steps(agent):
    """Returns the second, which breaks `CHECK` without naming a file."""
    agent.edit({"src/a": "fine\n", "tidy.sh": "echo BROKEN >> src/a\n"})
    culprit = agent.shell("sh tidy.sh")
    agent.edit({"src/b": "fine\n"})
    return culprit


def bisected(cli, command, *more):
    return cli("bisect", "s1", "--run", command, "--json", *more).json


def run_tests(agent):
    with agent.running(UNITTEST) as event:
        done = subprocess.run(UNITTEST.split(), capture_output=True, text=True)
        event.output = done.stderr
        event.exit_code = done.returncode
    return agent.session.steps


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_break_planted_at_a_random_step_is_found_in_few_runs(agent, project, cli, home, seed):
    chance = random.Random(seed)
    count = chance.randint(2, 40)
    planted = chance.randrange(count)
    for number in range(count):
        path = "src/broken" if number == planted else f"src/file{chance.randrange(5)}"
        text = "BROKEN" if number == planted else f"line {number}"
        way = chance.choice(["edit", "shell"] if number == planted else ["edit", "shell", "look"])
        if way == "edit":
            step = agent.edit({path: text})
        else:
            step = agent.shell(f"echo {text} >> {path}" if way == "shell" else "ls")
        if number == planted:
            culprit = step
    before = tree_of(project.root, skip=())
    where = ["--in-place"] if seed % 3 == 2 else []

    found = bisected(cli, f"echo >> {home}/runs; {CHECK}", *where)

    assert (found["step"], found["files"]) == (culprit, ["src/broken"])
    assert len((home / "runs").read_text()) <= math.log2(count) + 3
    assert tree_of(project.root, skip=()) == before


def test_the_report_has_the_diff_the_prompt_and_the_way_back(agent, cli):
    culprit = three_steps(agent)
    done = cli("bisect", "--run", CHECK)
    for words in ("sh tidy.sh", "+BROKEN", "Get to work", f"sessions rewind s1 --before {culprit}"):
        assert words in done.out
    assert "failed after step" in done.err


def test_without_a_command_it_offers_the_check_that_went_red(agent, cli):
    agent.edit({"src/price": "0\n"})
    run_tests(agent)
    agent.edit({"src/price": "1\n"})
    green = run_tests(agent)
    culprit = agent.shell("echo 2 > src/price")
    agent.edit({"src/other": "x\n"})
    red = run_tests(agent)

    asked = cli("bisect", "--json")
    assert asked.status == 1
    assert f"`{UNITTEST}`. It passed at step {green}, and failed at step {red}." in asked.err
    assert cli("bisect", "--yes", "--json").json["step"] == culprit


def test_the_offered_check_keeps_its_virtual_environment(agent, cli):
    for number, output in enumerate(["2 passed in 0.1s", "1 failed, 1 passed in 0.1s"]):
        agent.edit({"src/price": f"{number}"})
        command = "source .venv/bin/activate && pytest -q | tail"
        agent.log(Event(f"t{number}", Kind.COMMAND, command, output=output, exit_code=0))
    assert "`source .venv/bin/activate && pytest -q`" in cli("bisect").err


def test_dependencies_and_ignored_files_can_be_used_and_are_not_written_to(agent, project, cli):
    project.write({"node_modules/lib/index.js": "x", "ignored/data": "x", ".env": "A=1\n"})
    (project / "node_modules/own").symlink_to("../src")
    culprit = three_steps(agent)
    before = project.tree()
    command = (
        "test -f node_modules/lib/index.js -a -f .env -a -f ignored/data || exit 125; "
        "touch node_modules/new; echo more >> ignored/data; ! grep -q BROKEN node_modules/own/*"
    )
    assert bisected(cli, command)["step"] == culprit
    assert project.tree() == before


def test_a_dependency_that_a_step_named_stays_whole_and_is_no_change(agent, project, cli):
    project.write({"node_modules/lib/cli.sh": "", "node_modules/lib/rest": ""})
    agent.shell("sh node_modules/lib/cli.sh")
    agent.edit({"tidy.sh": "echo BROKEN > src/a"})
    culprit = agent.shell("sh tidy.sh node_modules/lib/cli.sh")
    agent.edit({"src/b": "fine"})
    found = bisected(cli, f"test -f node_modules/lib/rest && {CHECK}")
    assert (found["step"], found["files"]) == (culprit, ["src/a"])


def test_what_one_run_leaves_behind_does_not_reach_the_next(agent, cli):
    culprit = three_steps(agent)
    command = (
        f"test ! -e left && ! grep -q 9 src/price && touch left && echo 9 > src/price && {CHECK}"
    )
    assert bisected(cli, command)["step"] == culprit


def test_a_command_that_tests_the_real_tree_names_no_step_until_it_runs_in_place(
    agent, project, cli
):
    project.write({".venv/lib/python3.11/site-packages/shop.pth": f"{project.root}/src\n"})
    culprit = three_steps(agent)
    command = f"! grep -rq BROKEN {project.root}/src"
    found = bisected(cli, command)
    assert (found["step"], found["cause"]) == (None, "start-fails")
    assert "--in-place" in found["reason"]
    assert "editable" in found["warnings"][0]
    assert bisected(cli, command, "--in-place")["step"] == culprit
    assert journal.standing(project.store) == []
    assert Kind.REWIND not in {event.kind for event in agent.history.events(agent.session.number)}


def test_in_place_takes_back_what_the_command_wrote(agent, project, cli):
    culprit = three_steps(agent)
    project.write({"mine": "unsaved work\n"})
    before = project.tree()
    found = bisected(cli, f"echo x >> src/b; touch report; {CHECK}", "--in-place")
    assert found["step"] == culprit
    assert project.tree() == before
    assert "were put back" in found["warnings"][-1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_in_place_ends_where_it_began_when_it_is_stopped(agent, project, cli, home, stop):
    three_steps(agent)
    before = project.tree()
    command = f"test -e src/a && exit 1; touch {home}/waiting; sleep 3"
    words = [sys.executable, "-m", "sessions", "bisect", "s1", "--in-place", "--run", command]
    process = subprocess.Popen(words, stderr=subprocess.DEVNULL)
    while not (home / "waiting").exists():
        assert process.poll() is None
        time.sleep(0.02)
    assert project.tree() != before
    process.send_signal(signal.Signals[stop])
    status = process.wait()
    if stop == "SIGKILL":
        assert cli("undo", "--yes").status == 0
    else:
        assert status == 130
    assert project.tree() == before


def test_a_command_that_passes_at_the_end_names_no_step(agent, cli):
    three_steps(agent)
    found = bisected(cli, "true")
    assert (found["step"], found["cause"], len(found["runs"])) == (None, "end-passes", 1)


def test_skipped_steps_are_passed_over_or_listed_as_suspects(agent, cli):
    first = agent.edit({"src/untestable": "x"})
    second = agent.shell("rm src/untestable; echo BROKEN > src/a")
    third = agent.edit({"src/b": "WORSE"})
    skip = "test -e src/untestable && exit 125;"
    found = bisected(cli, f"{skip} {CHECK}")
    assert (found["step"], found["suspects"]) == (None, [first, second])
    assert bisected(cli, f"{skip} ! grep -rq WORSE src")["step"] == third


def test_a_hang_is_a_failure_if_the_end_hangs(agent, cli):
    culprit = three_steps(agent)
    assert bisected(cli, f"{CHECK} || sleep 30", "--timeout", "1.5")["step"] == culprit


def test_a_break_between_steps_is_not_blamed_on_one(agent, project, cli):
    first = agent.edit({"src/a": "fine"})
    project.write({"src/mine": "BROKEN"})
    second = agent.edit({"src/b": "fine"})
    found = bisected(cli, CHECK)
    assert (found["step"], found["files"]) == (None, ["src/mine"])
    assert f"between steps, after step {first} and before step {second}" in found["reason"]


def test_a_break_after_the_session_is_told_apart(agent, project, cli):
    agent.edit({"src/a": "fine"})
    project.write({"src/mine": "BROKEN"})
    found = bisected(cli, CHECK)
    assert (found["step"], found["cause"], found["files"]) == (None, "between-steps", ["src/mine"])


def test_a_break_in_a_gap_says_so(agent, project, cli):
    agent.edit({"src/a": "fine"})
    with agent.running("sh tidy.sh", after=False):
        project.write({"src/a": "BROKEN"})
        catalog.note_gap(
            project.store, "after", time.time(), error=OSError("The disk is full"), session="s1"
        )
    suspect = agent.session.steps
    agent.edit({"src/b": "fine"})
    found = bisected(cli, CHECK)
    assert (found["step"], found["cause"], found["suspects"]) == (None, "gap", [suspect])
    assert "The disk is full" in found["reason"]


def test_a_break_by_another_session_names_that_session(agent, project, cli):
    agent.edit({"src/a": "fine"})
    Agent(project, "s2").shell("echo BROKEN > src/theirs")
    agent.edit({"src/b": "fine"})
    found = bisected(cli, CHECK)
    assert (found["step"], found["cause"]) == (None, "other-session")
    assert "session s2" in found["reason"]


def test_a_test_written_afterwards_can_be_brought_along(agent, project, cli):
    culprit = three_steps(agent)
    project.write({"repro.sh": CHECK})
    for where in ([], ["--in-place"]):
        assert bisected(cli, "sh repro.sh", "--with", "repro.sh", *where)["step"] == culprit


def test_good_and_bad_narrow_the_search(agent, cli):
    agent.edit({"src/a": "BROKEN"})
    good = agent.edit({"src/a": "fine"})
    culprit = agent.edit({"src/b": "BROKEN"})
    bad = agent.edit({"src/c": "fine"})
    agent.edit({"src/b": "fine"})
    assert bisected(cli, CHECK, "--good", good, "--bad", bad)["step"] == culprit


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "No check of this session went from green to red"),
        (["--run", " "], "is empty"),
        (["--run", "true", "--good", "99"], "There is no step 99"),
        (["--run", "true", "--good", "3", "--bad", "2"], "must come before"),
        (["--run", "true", "--with", "nothing"], "There is no nothing"),
        (["--run", "true", "--timeout", "0"], "seconds above 0"),
    ],
)
def test_bad_input_is_explained(agent, cli, words, message):
    three_steps(agent)
    done = cli("bisect", *words)
    assert done.status != 0
    assert message in done.err


def test_without_checkpoints_it_says_what_would_provide_them(project, cli):
    agent = Agent(project, hooks=False)
    agent.log(Event("1", Kind.COMMAND, "make", time=time.time()))
    done = cli("bisect", "--run", "true")
    assert done.status == 1
    assert "sessions hooks install" in done.err
