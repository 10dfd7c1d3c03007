"""Ways in which checkpoints built on git have lost data, one test for each."""

import ctypes
import errno
import os
import shutil
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sessions import folders, git
from sessions.checkpoints import (
    catalog,
    diffs,
    from_hooks,
    journal,
    objects,
    retention,
    selection,
    snapshot,
)
from sessions.checkpoints.store import RefusedError, Store
from sessions.errors import SessionsError
from sessions.rewind import apply, marks, swap
from sessions.settings import Settings
from tests.checkpoints.killing import killed_at
from tests.checkpoints.support import Agent, Project, actions, entry_for, tree_of

LINES = "".join(f"line {number}\n" for number in range(20))


def listing(project, checkpoint):
    return objects.Listing(project.store, objects.state(project.store, checkpoint.commit))


def loose_object(project, content):
    blob = objects.blob_id(content)
    return Path(project.store.path("objects", blob[:2], blob[2:]))


def permissions(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_01_nothing_is_written_to_the_users_repository(project):
    project.commit({"a": "1"})
    project.write({"secret": "untracked"})
    before = tree_of(project / ".git", skip=())
    saved = project.checkpoint()
    project.sh("rm a secret")
    project.rewind_to(saved)
    project.undo()
    assert tree_of(project / ".git", skip=()) == before
    assert permissions(Path(project.store.folder)) == 0o700
    assert project.root not in Path(project.store.folder).parents


def test_02_the_users_gc_takes_no_checkpoint_with_it(project):
    project.commit({"a": "1"})
    project.write({"a": "never committed"})
    saved = project.checkpoint()
    project.git("checkout", "a")
    project.git("gc", "--prune=now")
    project.rewind_to(saved)
    assert project.read("a") == "never committed"


def test_03_the_store_owns_even_committed_content(project):
    project.commit({"a": "committed"})
    saved = project.checkpoint()
    project.sh("rm -rf .git a")
    project.rewind_to(saved)
    assert project.read("a") == "committed"
    assert not os.path.exists(project.store.path("objects", "info", "alternates"))


@pytest.mark.parametrize(
    "command", ["git clean -fdx; git reset --hard", "rm -rf .git src", 'rm -rf "$PWD"']
)
def test_04_saved_files_return_after_wholesale_destruction(project, command, home, monkeypatch):
    project.commit({".gitignore": "build/\n", "src/a": "1"})
    project.write({"src/a": "dirty", "src/new": "untracked", "build/out": "ignored"})
    before = {path: content for path, content in project.tree().items() if path != "build/out"}
    agent = Agent(project, commit=project.git("rev-parse", "HEAD").strip())
    monkeypatch.chdir(home)
    plan = agent.plan_before(agent.shell(command))
    project.carry_out(plan)
    assert before.items() <= project.tree().items()
    assert (actions(plan).get("build/") == "gone") == (not (project / "build").exists())
    assert any("history" in warning for warning in plan.warnings) == (
        not (project / ".git").exists()
    )


def test_05_a_nested_repository_without_a_commit_does_not_spoil_the_snapshot(project):
    project.write({"a": "1"})
    project.checkpoint()
    project.write({"a": "2", "inner/b": "3"})
    project.git("init", "inner")
    project.git("init", "hollow")
    saved = listing(project, project.checkpoint()).saved
    assert {path: objects.read(project.store, version.blob) for path, version in saved.items()} == {
        "a": b"2",
        "inner/b": b"3",
    }


def test_05_a_failed_snapshot_is_a_gap_and_never_the_old_tree(project, monkeypatch):
    agent = Agent(project)
    real = git.run

    def failing(arguments, *rest, **options):
        if arguments[0] == "update-index":
            raise git.GitError("git failed")
        return real(arguments, *rest, **options)

    project.write({"a": "1"})
    monkeypatch.setattr(git, "run", failing)
    with pytest.raises(git.GitError):
        agent.hook("call", "before")
    assert [(saved.kind, saved.gap) for saved in catalog.with_gaps(project.store)] == [
        ("start", False),
        ("before", True),
    ]
    assert [mark.checkpoint.gap for mark in marks.marks(agent.alignment)] == [True]


def test_06_rewinding_gitignore_does_not_delete_what_it_protected(project):
    project.write({".gitignore": ""})
    saved = project.checkpoint()
    project.write({".gitignore": "uploads/\n", "uploads/photo": "precious"})
    plan = project.plan_to(saved)
    project.carry_out(plan)
    assert (project.read(".gitignore"), project.read("uploads/photo")) == ("", "precious")
    assert any(
        "uploads/" in warning and "no longer be ignored" in warning for warning in plan.warnings
    )


def test_07_what_was_ignored_then_is_not_taken_for_new(project):
    project.write({".gitignore": "out/\n", "out/old": "precious"})
    saved = project.checkpoint()
    project.write({".gitignore": ""})
    assert actions(project.rewind_to(saved)) == {".gitignore": "restore", "out/old": "leave"}
    assert project.read("out/old") == "precious"


def test_08_a_file_that_is_ignored_by_now_is_saved_before_it_is_replaced(project):
    project.write({"out/a": "old"})
    saved = project.checkpoint()
    project.write({".gitignore": "out/\n"})
    project.checkpoint()
    project.write({"out/a": "the only copy"})
    project.rewind_to(saved)
    assert project.read("out/a") == "old"
    project.undo()
    assert project.read("out/a") == "the only copy"


def test_09_an_ignored_env_file_comes_back_and_stays_out_of_the_history(project, cli):
    project.commit({".gitignore": ".env\n"})
    project.write({".env": "DB_PASS=hunter2\n"})
    agent = Agent(project)
    step = agent.shell("true > .env")
    printed = cli("rewind", "s1", "--before", step, "--yes").out
    assert project.read(".env") == "DB_PASS=hunter2\n"
    assert "+DB_PASS=[masked]" in printed
    assert (
        "hunter2"
        not in printed
        + cli("show", "s1", "--json").out
        + cli("diff", "--step", step, "s1", "--json").out
    )


def test_10_the_users_own_ignore_rules_and_tracked_files_are_honoured(project, home):
    project.commit({"vendor/lib": "tracked", "node_modules/kept/index.js": "tracked"})
    project.write(
        {
            ".gitignore": "vendor/\n",
            ".git/info/exclude": "private/\n",
            "private/x": "1",
            "mine/x": "1",
        }
    )
    Project(home).write({".config/git/ignore": "mine/\n"})
    assert set(listing(project, project.checkpoint()).saved) == {
        ".gitignore",
        "vendor/lib",
        "node_modules/kept/index.js",
    }
    project.sh("rm -r vendor")
    project.checkpoint()
    project.write({"vendor/lib": "again", "vendor/untracked": "1"})
    found = listing(project, project.checkpoint())
    assert objects.read(project.store, found["vendor/lib"].blob) == b"again"
    assert found["vendor/untracked"].reason == "ignored"


def test_11_a_folder_that_becomes_ignored_leaves_the_index(project):
    project.write({"target/a": "1", "node_modules/x/index.js": "1"})
    assert set(listing(project, project.checkpoint()).saved) == {"target/a"}
    project.write({".gitignore": "target/\n"})
    found = listing(project, project.checkpoint())
    assert set(found.saved) == {".gitignore"}
    assert found["target/a"].reason == found["node_modules/x/index.js"].reason == "ignored"


def test_12_a_huge_file_is_skipped_and_named_and_the_total_is_capped(project, cli, monkeypatch):
    with open(project / "huge", "wb") as file:
        file.truncate(200 << 20)
    project.write({"small": "1" * 10, "medium": "2" * 50, "large": "3" * 60})
    monkeypatch.setattr(selection, "TOTAL_BYTES", 100)
    assert "huge (too large)" in cli("checkpoint").err
    assert cli("checkpoint", "--json").json["not_saved"] == {
        "huge": "too large",
        "large": "over the total limit",
    }
    assert retention.size_of(project.store) < 10_000


def test_13_a_file_that_crosses_the_limit_either_way_is_left(project, monkeypatch):
    monkeypatch.setattr(selection, "FILE_BYTES", 10)
    project.write({"grows": "small", "shrinks": "x" * 20})
    saved = project.checkpoint()
    project.write({"grows": "y" * 20, "shrinks": "small"})
    plan = project.plan_to(saved)
    assert actions(plan) == {"grows": "leave", "shrinks": "leave"}
    assert "--save-large" in entry_for(plan, "grows").reason
    project.rewind_to(saved, any_size=True)
    assert (project.read("grows"), project.read("shrinks")) == ("small", "small")
    project.undo()
    assert project.read("grows") == "y" * 20


def test_14_attributes_and_filters_change_no_byte(project):
    project.commit()
    project.git("config", "core.autocrlf", "true")
    project.git("config", "filter.big.clean", "echo pointer")
    rules = "* text=auto\n*.bat eol=crlf\n*.c ident\n"
    rules += "*.u16 working-tree-encoding=UTF-16\n*.bin filter=big\n"
    project.write(
        {".gitattributes": rules, "a.txt": "1\r\n2\n", "a.bat": "1\n", "a.c": "$Id: mine $\n"}
    )
    project.write({"a.u16": "hé".encode("utf-16"), "a.bin": b"\0\1"})
    before = project.tree()
    saved = project.checkpoint()
    project.sh("rm a.*")
    project.rewind_to(saved)
    assert project.tree() == before


def test_15_exec_bits_and_dangling_links_are_kept_and_a_fifo_is_untouched(project):
    project.sh(
        "echo 1 > run; cp run plain; cp run piped; chmod +x run; ln -s nowhere link; mkfifo pipe"
    )
    saved = project.checkpoint()
    project.sh("rm run link piped; chmod +x plain; mkfifo piped")
    assert actions(project.rewind_to(saved))["piped"] == "leave"
    assert project.tree() == {
        "run": (b"1\n", 0o755),
        "plain": (b"1\n", 0o644),
        "link": (b"nowhere", "link"),
    }
    assert (project / "pipe").is_fifo()
    assert (project / "piped").is_fifo()


def test_16_private_files_stay_private(project):
    project.sh("echo 1 > deleted; echo 1 > edited; chmod 600 deleted")
    saved = project.checkpoint()
    project.sh("rm deleted; echo 22 > edited; chmod 640 edited")
    project.rewind_to(saved)
    assert project.tree() == {"deleted": (b"1\n", 0o600), "edited": (b"1\n", 0o640)}


def test_17_odd_names_survive(project, cli):
    names = ["new\nline", "-rf", "*", ":(top)x", "n" * 255, 'quo"te\\', "\x1b[2Jwipe", "目录/ x "]
    names += [os.fsdecode(b"bad\xff")] if sys.platform == "linux" else []
    project.write({name: os.fsencode(name) for name in names})
    before = project.tree()
    saved = project.checkpoint()
    project.write(dict.fromkeys(names, "changed"))
    changed = project.tree()
    done = cli("rewind", "--to", saved.id, "--yes")
    assert project.tree() == before
    assert "\x1b" not in done.out
    assert len(cli("undo", "--yes", "--json").json["files"]) == len(names)
    assert project.tree() == changed


def test_18_names_that_git_refuses_are_unknown(project):
    project.write({"sub/.GIT/x": "precious", "a": "1"})
    (project / ".gitmodules").symlink_to("a")
    saved = project.checkpoint()
    assert set(listing(project, saved).state.manifest.unknown) == {"sub/.GIT/x", ".gitmodules"}
    project.sh("rm .gitmodules; echo real > .gitmodules")
    assert not project.plan_to(saved).changes


def test_19_a_file_replaces_a_folder_only_if_nothing_unsaved_is_in_it(project):
    project.write({".gitignore": "cache/\n", "full": "file", "plain": "file"})
    saved = project.checkpoint()
    project.sh("rm full plain; mkdir -p plain/empty")
    project.write({"full/cache/data": "precious", "plain/a": "1"})
    done = project.rewind_to(saved)
    assert actions(done) == {
        "full": "leave",
        "full/cache/data": "leave",
        "plain": "restore",
        "plain/a": "remove",
    }
    assert (project.read("full/cache/data"), project.read("plain")) == ("precious", "file")
    project.undo()
    assert (project / "plain/empty").is_dir()


def test_20_nothing_outside_changes_through_a_link(project, home):
    outside = Project(home / "outside")
    project.write({"dir/a": "inside", "hard": "old"})
    saved = project.checkpoint()
    outside.write({"a": "outside", "hard": "shared"})
    project.sh(f"rm -r dir hard; ln -s {outside.root} dir; ln {outside / 'hard'} hard")
    before = outside.tree()
    assert actions(project.plan_to(saved, "dir/a")) == {"dir/a": "leave"}
    project.rewind_to(saved)
    assert outside.tree() == before
    assert project.tree() == {"dir/a": (b"inside", 0o644), "hard": (b"old", 0o644)}


def test_21_an_edit_that_keeps_size_and_time_is_not_lost(project):
    def disguised(content):
        project.write({"a": content})
        os.utime(project / "a", (1e9, 1e9))

    disguised("first")
    project.checkpoint()
    project.store.git("config", "core.trustCtime", "false")  # As within one second, but every time.
    saved = project.checkpoint()
    disguised("second")
    project.checkpoint()
    disguised("hidden")
    project.rewind_to(saved)
    project.undo()
    assert project.read("a") == "hidden"
    plan = project.plan_to(saved)
    disguised("latest")
    assert actions(project.carry_out(plan)) == {"a": "leave"}
    assert project.read("a") == "latest"


def test_22_the_files_of_nested_repositories_are_saved(project):
    project.commit()
    inner = Project(project / "lib")
    Project(inner / "deep").commit({"d": "1"})
    inner.commit({"a": "1"})
    before = project.tree()
    history = tree_of(inner / ".git", skip=())
    saved = project.checkpoint()
    inner.sh("rm a deep/d; echo new > b")
    project.rewind_to(saved)
    assert project.tree() == before
    assert tree_of(inner / ".git", skip=()) == history
    agent = Agent(project)
    assert actions(agent.rewind(agent.shell("rm -rf lib/deep"))) == {
        "lib/deep/d": "restore",
        "lib/deep/.git": "gone",
    }


def test_23_a_repository_that_appeared_since_is_left_whole(project):
    project.commit({"a": "1"})
    saved = project.checkpoint()
    project.git("worktree", "add", "trees/other")
    Project(project / "clone").commit({"b": "2"})
    assert actions(project.rewind_to(saved)) == {"clone/b": "leave", "trees/other/a": "leave"}
    assert set(project.tree()) == {"a", "clone/b", "trees/other/a"}


@pytest.mark.parametrize("layout", ["worktree", "sparse", "unborn", "none"])
def test_24_any_layout_works(project, home, layout):
    if layout in ("worktree", "sparse"):
        project.commit({"in/a": "1", "out/b": "2"})
    if layout == "worktree":
        project.git("worktree", "add", str(home / "second"))
        first = project
        project = Project(home / "second")
        assert project.store.folder != first.store.folder
    elif layout != "none":
        project.git(*(("sparse-checkout", "set", "in") if layout == "sparse" else ("init",)))
    project.write({"in/a": "mine"})
    before = project.tree()
    saved = project.checkpoint()
    project.write({"in/a": "spoiled", "in/new": "1"})
    project.rewind_to(saved)
    assert project.tree() == before


def test_25_a_merge_under_way_stays_and_is_warned_of(project):
    project.commit({"a": "base\n"})
    project.git("checkout", "-b", "other")
    project.commit({"a": "theirs\n"})
    project.git("checkout", "main")
    project.commit({"a": "ours\n"})
    saved = project.checkpoint()
    project.git("merge", "other", check=False)
    state = tree_of(project / ".git", skip=())
    plan = project.plan_to(saved)
    project.carry_out(plan)
    assert project.read("a") == "ours\n"
    assert tree_of(project / ".git", skip=()) == state
    assert any("merge has begun" in warning for warning in plan.warnings)


def test_26_head_stays_where_it_moved_to(project):
    project.commit({"a": "1"})
    old = project.git("rev-parse", "HEAD")
    saved = project.checkpoint()
    project.commit({"a": "22"})
    assert not project.plan_to(saved).other_branch
    project.git("checkout", "-b", "other")
    new = project.git("rev-parse", "HEAD")
    plan = project.plan_to(saved)
    project.carry_out(plan)
    assert plan.other_branch
    assert any(old[:10] in warning for warning in plan.warnings)
    assert (project.git("rev-parse", "HEAD"), project.git("status", "--short")) == (new, " M a\n")


def test_27_staged_changes_are_untouched(project):
    project.commit({"a": "1"})
    saved = project.checkpoint()
    project.write({"a": "staged"})
    project.git("add", "a")
    index = (project / ".git/index").read_bytes()
    project.rewind_to(saved)
    assert (project.read("a"), (project / ".git/index").read_bytes()) == ("1", index)


def test_28_home_and_any_folder_that_holds_the_store_are_refused(project, home, monkeypatch):
    with pytest.raises(RefusedError):
        from_hooks.at_step(str(home), "s1", "call", "before", deadline=time.monotonic() + 60)
    monkeypatch.setenv("XDG_DATA_HOME", str(project / "data"))
    for root in (home, home.parent, project.root, folders.data("checkpoints")):
        with pytest.raises(RefusedError):
            snapshot.take(Store(str(root)), "manual")
    assert not os.listdir(folders.data("checkpoints"))


def test_29_other_edits_are_kept_by_merge(project):
    project.write({"app/shared": LINES, "app/clash": LINES, "api/theirs": "1"})
    agent = Agent(project)
    other = Agent(project, "s2")
    step = agent.edit(
        {
            "app/shared": LINES.replace("line 2\n", "bad\n"),
            "app/clash": LINES.replace("line 2\n", "bad\n"),
        }
    )
    other.edit({"api/theirs": "22"})
    project.sh("echo mine >> app/shared; echo mine > notes")
    project.write({"app/clash": LINES.replace("line 2\n", "improved\n")})
    agent.edit({"app/shared": project.read("app/shared").replace("line 9\n", "worse\n")})
    assert actions(agent.rewind(step)) == {"app/shared": "merge", "app/clash": "leave"}
    assert project.read("app/shared") == LINES + "mine\n"
    assert (project.read("api/theirs"), project.read("notes")) == ("22", "mine\n")
    assert "improved" in project.read("app/clash")


@pytest.mark.parametrize("moment", ["before the rename", "into the gap", "through an open file"])
def test_30_a_write_that_races_the_swap_is_kept(project, monkeypatch, moment):
    project.write({"a": "old"})
    saved = project.checkpoint()
    project.write({"a": "newer"})
    plan = project.plan_to(saved)
    name = "rename" if moment == "before the rename" else "link"
    real = getattr(os, name)
    with open(project / "a", "ab", buffering=0) as held:

        def racing(*arguments):
            monkeypatch.setattr(os, name, real)
            project.write({"a": "newer, raced"}) if moment == "into the gap" else held.write(
                b", raced"
            )
            real(*arguments)

        monkeypatch.setattr(os, name, racing)
        done = project.carry_out(plan)
    rescued = moment == "through an open file"
    assert done.rescued == (["a"] if rescued else [])
    assert Path(f"{done.side_folder}/rescued/a" if rescued else "a").read_text() == "newer, raced"
    assert set(project.tree()) == {"a"}


@pytest.mark.parametrize("choice", [("rewind", "--finish"), ("undo",)])
def test_31_after_a_kill_at_any_point_the_rewind_can_be_finished_or_undone(project, cli, choice):
    project.write({"edited": "old", "deleted": "old"})
    then = project.tree()
    saved = project.checkpoint()
    for count in range(1, 100):
        project.sh("rm -f deleted; echo newer > edited; echo new > added")
        now = project.tree()
        plan = project.plan_to(saved)
        if not killed_at(
            count, lambda plan=plan: apply.apply(plan), ("rename", "link", "unlink"), "-swap-"
        ):
            break
        assert "--finish" in cli("rewind", "--to", saved.id, "--yes").err
        assert cli(*choice, "--yes").status == 0
        assert project.tree() == (now if choice == ("undo",) else then)
    assert count > 8


@pytest.mark.parametrize("full_from", ["the safety checkpoint", "the second file"])
def test_32_a_full_disk_stops_with_every_file_whole(project, cli, monkeypatch, full_from):
    project.write({"a": "old", "b": "old"})
    saved = project.checkpoint()
    project.write({"a": "newer", "b": "newer"})
    real = swap.write_new

    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def torn(path, version, content, mode):
        real(path, version, content[:1] if "-1." in path else content, mode)
        if "-1." in path:
            no_space()

    with monkeypatch.context() as disk:
        disk.setattr(
            *(
                (swap, "write_new", torn)
                if full_from == "the second file"
                else (catalog, "append", no_space)
            )
        )
        stopped = cli("rewind", "--to", saved.id, "--yes")
    assert (stopped.status, "No space left" in stopped.err) == (1, True)
    began = full_from == "the second file"
    assert project.tree() == {"a": (b"old" if began else b"newer", 0o644), "b": (b"newer", 0o644)}
    assert bool(journal.unfinished(project.store)) == began
    if began:
        cli("rewind", "--finish", "--yes")
        assert project.read("b") == "old"


def test_33_snapshots_at_once_are_all_right_and_a_stale_lock_is_no_obstacle(project):
    project.checkpoint()
    Path(project.store.path("index.lock")).touch()

    def one(number):
        project.write({f"file{number}": str(number)})
        return listing(project, project.checkpoint())[f"file{number}"].blob

    with ThreadPoolExecutor(8) as pool:  # Each opens the lock file for itself, as a process would.
        assert list(pool.map(one, range(8))) == [
            objects.blob_id(b"%d" % number) for number in range(8)
        ]
    assert len(catalog.checkpoints(project.store)) == 9


def test_34_a_corrupt_index_is_rebuilt(project, cli):
    project.write({"a": "1"})
    saved = project.checkpoint()
    Path(project.store.path("index")).write_bytes(b"garbage" * 20)
    assert cli("checkpoint").status == 0
    assert project.checkpoint().tree == saved.tree


@pytest.mark.parametrize("damage", ["missing", "corrupt", "tree"])
def test_35_a_damaged_object_stops_the_rewind_before_its_first_write(project, damage):
    project.write({"a": "first", "z": "last"})
    saved = project.checkpoint()
    project.write({"a": "newer a", "z": "newer z", "added": "1"})
    before = project.tree()
    victim = loose_object(project, b"last")
    if damage == "tree":
        victim = Path(project.store.path("objects", saved.tree[:2], saved.tree[2:]))
    victim.unlink()
    if damage == "corrupt":
        shutil.copy(loose_object(project, b"first"), victim)
    with pytest.raises(SessionsError):
        project.rewind_to(saved)
    assert project.tree() == before
    assert not journal.records(project.store)


def test_36_no_command_from_a_projects_config_runs(project, home):
    trap = home / "trap"
    trap.write_text(f"#!/bin/sh\ntouch {home}/sprung\ncat\n")
    trap.chmod(0o755)
    for repository in (Project(project / "inner"), project):
        repository.commit({".gitattributes": "* filter=x diff=x merge=x\n", "a": "1\n"})
    for repository in (Project(project / "inner"), project):
        for key in (
            "core.fsmonitor",
            "filter.x.clean",
            "filter.x.smudge",
            "diff.x.textconv",
            "diff.external",
        ):
            repository.git("config", key, str(trap))
        (repository / ".git/hooks").mkdir()
        for hook in ("reference-transaction", "post-index-change"):
            shutil.copy(trap, repository / ".git/hooks" / hook)
    shutil.copy(project / ".git/config", home / ".gitconfig")
    agent = Agent(project)
    plan = agent.plan_before(agent.edit({"a": "2\n", "inner/a": "2\n"}))
    assert [
        diffs.hunks(plan.store, entry.path, entry.old, entry.new)[-5:] for entry in plan.entries
    ] == ["-2\n+1"] * 2
    project.carry_out(plan)
    assert not (home / "sprung").exists()


def test_37_inherited_git_variables_are_ignored(project, monkeypatch):
    project.commit({"a": "1"})
    project.write({"untracked": "1"})
    before = tree_of(project / ".git", skip=())
    for name, path in (
        ("GIT_DIR", ""),
        ("GIT_INDEX_FILE", "index"),
        ("GIT_OBJECT_DIRECTORY", "objects"),
    ):
        monkeypatch.setenv(name, str(project / ".git" / path))
    assert set(listing(project, project.checkpoint()).saved) == {"a", "untracked"}
    assert tree_of(project / ".git", skip=()) == before


def as_an_ordinary_user():
    """Root reads everything, unless it gives up the two capabilities that let it."""
    if os.geteuid() != 0:
        return
    drop_capability = 24
    for capability in (1, 2):
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


def test_38_what_could_not_be_read_is_left_once_it_can(project):
    project.write({"known/a": "1"})
    project.checkpoint()
    project.write(
        {"file": "precious", "folder/a": "precious", "known/a": "changed", "known/b": "precious"}
    )
    before = project.tree()
    project.sh("chmod 0 file folder known")
    command = [sys.executable, "-m", "sessions", "checkpoint"]
    subprocess.run(command, preexec_fn=as_an_ordinary_user, check=True, capture_output=True)
    project.sh("chmod 644 file; chmod 755 folder known")
    done = project.rewind_to(catalog.checkpoints(project.store)[-1])
    assert actions(done) == dict.fromkeys(before, "leave")
    assert project.tree() == before


def test_39_old_checkpoints_expire_and_leftovers_are_swept(project, monkeypatch):
    project.write({"a": os.urandom(100_000)})
    with monkeypatch.context() as past:
        long_ago = time.time() - 31 * 86_400
        past.setattr(time, "time", lambda: long_ago)
        project.checkpoint("after")
    project.write({"a": "recent"})
    recent = project.checkpoint("after")
    leftover = Path(project.store.path("objects", "tmp_objdir-bulk-fsync-abc"))
    leftover.mkdir()
    pruned = retention.prune(project.store, Settings())
    assert (pruned.removed, pruned.size < 10_000, leftover.exists()) == (1, True, False)
    project.sh("rm a")
    project.rewind_to(recent)
    assert project.read("a") == "recent"


def test_40_a_file_saved_while_a_step_ran_is_not_blamed_on_it(project):
    agent = Agent(project)
    other = Agent(project, "s2")
    with agent.running(paths=["edited"]):
        project.write({"edited": "agent", "during-edit": "person"})
    with agent.running("echo agent > named; make"):
        project.write({"named": "agent", "built": "agent", "during-command": "person"})
        other.edit({"theirs": "other session"})
        with other.running("make"):
            project.write({"either": "one of the two"})
    plan = agent.plan_before(2)
    assert {entry.path: entry.unnamed for entry in plan.changes} == {
        "edited": False,
        "named": False,
        "built": True,
        "during-command": True,
    }
    assert "another session" in entry_for(plan, "either").reason
    project.carry_out(plan.without({"during-command"}))
    assert set(project.tree()) == {"during-edit", "during-command", "theirs", "either"}


@pytest.mark.parametrize("kind", ["watch", "start"])
def test_41_a_snapshot_that_raced_a_step_is_not_before_it_or_exact(project, kind):
    project.write({"a": "whole", "b": "whole"})
    agent = Agent(project, hooks=False)
    project.checkpoint(kind)
    with agent.running("rm a b") as event:
        project.sh("rm a")
        snapshot.take(project.store, kind, session="s1", call=event.key)
        project.sh("rm b")
    project.checkpoint(kind)
    assert [mark.checkpoint.kind for mark in marks.marks(agent.alignment)] == [kind]
    done = agent.rewind(2)
    assert {entry.path: entry.grade for entry in done.entries} == {
        "a": "approximate",
        "b": "approximate",
    }
    assert project.read("a") == project.read("b") == "whole"
