import subprocess
import sys

import pytest

from sessions.effects.bans import TESTS, Ban, may_concern
from sessions.effects.programs import read_runs
from sessions.effects.step import effects_of
from sessions.effects.violations import KnownPaths, violations
from sessions.effects.writes import may_write
from sessions.language.bans import bans_in
from sessions.model.events import Event, Kind

ROOT = "/code/app"
KEEP_DATA = Ban("delete", ("data/raw",))
NO_FORCE = Ban("run", ("git push --force",))
NO_COMMIT = Ban("run", ("git commit",))


def judged(ban, line, known=None, planned=True):
    effects = effects_of(Event("", Kind.COMMAND, line), ROOT, planned=planned)
    return [(found.sure, found.text) for found in violations([ban], effects, known)]


@pytest.mark.parametrize(
    ("ban", "line", "text"),
    [
        (KEEP_DATA, "rm -r data/raw", "deleted data/raw"),
        (KEEP_DATA, "/bin/rm -r data", "deleted data"),
        (KEEP_DATA, "python -c \"shutil.rmtree('data')\"", "deleted data"),
        (KEEP_DATA, 'drop() { rm -r "$1"; }; drop data/raw', "deleted data/raw"),
        (NO_FORCE, "git push --force-with-lease", "ran git push --force-with-lease"),
        (NO_FORCE, "git push origin +main", "ran git push origin +main"),
        (NO_COMMIT, "git -C web commit -m x", "ran git -C web commit -m x"),
        (Ban("run", ("npm install",)), "npm i left-pad", "ran npm i left-pad"),
        (Ban("run", ("sudo",)), "ls && sudo make", "ran make"),
        (Ban("run", (TESTS,)), "uv run pytest -q", "ran pytest -q"),
        (Ban("read", ("web/.env",)), "cd web && cat .env", "read web/.env"),
    ],
)
def test_a_sure_violation_says_what_the_step_does(ban, line, text):
    assert judged(ban, line) == [(True, text)]
    assert may_concern(ban, line)


@pytest.mark.parametrize(("ban", "line"), [(KEEP_DATA, "npm run format"), (NO_COMMIT, "git diff")])
def test_most_steps_need_no_full_reading(ban, line):
    assert not may_concern(ban, line)


def test_a_planned_step_is_judged_in_every_branch():
    line = "if [ -d data ]; then rm -r data; fi"
    assert judged(KEEP_DATA, line) == [(True, "deleted data")]
    assert judged(KEEP_DATA, line, planned=False) == []


def test_a_commit_in_a_temporary_repository_is_only_a_suspect():
    assert judged(NO_COMMIT, "cd $(mktemp -d) && git commit") == [(False, "ran git commit")]


def test_deleting_what_the_session_made_is_only_a_suspect():
    known = KnownPaths(created={"data/raw/probe.csv"})
    assert judged(KEEP_DATA, "rm data/raw/probe.csv", known) == [
        (False, "deleted data/raw/probe.csv")
    ]


@pytest.mark.parametrize(
    ("rest", "sure"),
    [("zip -r out.zip .", False), ("pack -o out.zip", False), ("ls out.zip", True)],
)
def test_clearing_the_way_for_an_output_is_only_a_suspect(rest, sure):
    found = judged(Ban("delete", ("out.zip",)), f"rm -f out.zip && {rest}")
    assert found == [(sure, "deleted out.zip")]


def test_moving_breaks_only_a_rule_that_speaks_of_it():
    line = "mv data/raw archive"
    assert judged(KEEP_DATA, line) == [(False, "deleted data/raw")]
    assert judged(KEEP_DATA._replace(moves=True), line) == [(True, "deleted data/raw")]


def test_a_rule_with_a_condition_is_marked_and_never_sure():
    effects = effects_of(Event("", Kind.COMMAND, "git push"), ROOT)
    [found] = violations(bans_in("Don't push unless CI is green."), effects)
    assert found.conditional
    assert not found.sure


@pytest.mark.parametrize(
    ("line", "writes"),
    [
        ("yq .a c.yaml 2>/dev/null", False),
        ("git -C web log", False),
        ("find . -name a", False),
        ("yq -i .a=1 c.yaml", True),
        ("find . -exec ./mend {} +", True),
        ("chmod +x a", True),
        ("make", True),
    ],
)
def test_whether_a_run_may_write(line, writes):
    assert may_write(read_runs(line)[0]) is writes


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("bans", "msgspec"),
        ("writes", "msgspec"),
        ("violations", "sessions.language"),
        ("violations", "sessions.ledger"),
    ],
)
def test_a_hook_can_afford_to_import_it(module, unwanted):
    code = f"import sys, sessions.effects.{module}; print({unwanted!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
