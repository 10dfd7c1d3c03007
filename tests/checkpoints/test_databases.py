"""The files of a database go back together or not at all."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from sessions.checkpoints import selection
from tests.checkpoints.support import Agent, actions

BOTH = {"dev.db": "pages", "dev.db-wal": "log"}
LATER = {"dev.db": "later pages", "dev.db-wal": "later log"}


def migrate(project, files):
    agent = Agent(project)
    with agent.running("make migrate"):
        project.write(files)
    return agent


def test_a_real_database_that_is_too_large_to_save_is_left_whole(project, monkeypatch):
    monkeypatch.setattr(selection, "FILE_BYTES", 60_000)
    database = sqlite3.connect(project / "shop", isolation_level=None)
    database.executescript("pragma journal_mode = wal; create table orders(note unique)")
    insert = "insert into orders select hex(randomblob(300)) from json_each(?)"
    database.execute(insert, [str([0] * 200)])
    database.execute("pragma wal_checkpoint(truncate)")
    database.execute(insert, ["[0]"])
    agent = Agent(project)
    with agent.running("make seed"):
        database.execute(insert, [str([0] * 100)])
        database.close()

    assert not agent.rewind(2).safety
    with closing(sqlite3.connect(project / "shop")) as database:
        assert database.execute("pragma integrity_check").fetchall() == [("ok",)]
        assert database.execute("select count(*) from orders").fetchall() == [(301,)]


def test_saved_together_they_go_back_and_forth_together(project):
    project.write(BOTH)
    migrate(project, LATER).rewind(2)
    assert {name: project.read(name) for name in BOTH} == BOTH
    project.undo()
    assert {name: project.read(name) for name in BOTH} == LATER


def test_a_named_database_in_an_ignored_folder_is_saved_with_its_log(project):
    project.write({".gitignore": "var/", "var/dev.db": "pages", "var/dev.db-wal": "log"})
    before = project.tree()
    agent = Agent(project)
    with agent.running("sqlite3 var/dev.db 'drop table orders'"):
        project.sh("echo dropped > var/dev.db; rm var/dev.db-wal")
    agent.rewind(2)
    assert project.tree() == before


@pytest.mark.parametrize("since", ["dev.db", "dev.db-wal", "dev.db-journal"])
def test_none_goes_back_if_one_was_written_since(project, since):
    project.write(BOTH)
    agent = migrate(project, LATER)
    project.write({since: "by the server"})
    assert set(actions(agent.plan_before(2)).values()) == {"leave"}


def test_to_keep_or_name_one_is_to_keep_or_name_all(project, cli):
    project.write(BOTH)
    migrate(project, LATER)
    cli("rewind", "--keep", "dev.db-wal", "--yes")
    assert project.read("dev.db") == "later pages"
    cli("rewind", "--yes", "--", "dev.db")
    assert project.read("dev.db-wal") == "log"


def test_a_write_after_the_preview_stops_the_whole_group(project):
    project.write(BOTH)
    plan = migrate(project, LATER).plan_before(2)
    project.write({"dev.db-wal": "by the server"})
    project.carry_out(plan)
    assert project.read("dev.db") == "later pages"


def test_a_folder_that_is_one_database_is_one_group(project, monkeypatch):
    monkeypatch.setattr(selection, "FILE_BYTES", 20)
    project.write({"db/CURRENT": "1", "db/LOCK": "", "db/1.ldb": "x" * 30})
    saved = project.checkpoint()
    project.sh("rm db/1.ldb; echo 2 > db/CURRENT; echo compacted > db/2.ldb")
    assert not project.plan_to(saved).changes


def test_a_database_that_a_program_has_open_is_left(project):
    server = (
        "import sqlite3; db = sqlite3.connect('dev.db', isolation_level=None)\n"
        "db.execute('pragma journal_mode = wal')\n"
        "while True: db.execute(input()); print(flush=True)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", server], cwd=project.root, **pipes) as process:

        def execute(statement):
            print(statement, file=process.stdin, flush=True)
            process.stdout.readline()

        execute("create table orders(note)")
        saved = project.checkpoint()
        execute("insert into orders values (1)")
        plan = project.plan_to(saved)
        process.kill()

    assert not plan.changes
    assert "has them open" in plan.entries[0].reason
