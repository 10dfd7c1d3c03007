"""Rewinding with no checkpoint, from each agent's original log."""

import difflib
import hashlib
import os
import time
from pathlib import Path

import pytest

from sessions.model.events import FileChange
from tests.checkpoints.support import Agent, entry_for
from tests.indexers.support import write_lines

BASE = "".join(f"\tline {number}\r\n" for number in range(20)) + "no final newline"
ONCE = BASE.replace("line 2\r", "good\r")
TWICE = ONCE.replace("line 9\r", "bad\r").replace("no final", "still no final")


def grades(plan):
    return {
        entry.path: (entry.action, entry.grade) for entry in plan.entries if entry.action != "gone"
    }


class Logged(Agent):
    """An agent with no hooks, whose log is beside the stored events."""

    def __init__(self, project, name, log):
        self.file = write_lines(log, [])
        super().__init__(project, hooks=False, agent=name, path=str(log))

    def note(self, *records):
        write_lines(self.file, records, "a")

    def change(self, path, content, record):
        with self.running(paths=[path]) as event:
            self.note(*record(event.key))
            (self.project / path).unlink() if content is None else self.project.write(
                {path: content}
            )
        return self.session.steps


class Codex(Logged):
    def __init__(self, project):
        super().__init__(project, "codex", project.root.parent / "rollout.jsonl")

    def item(self, key, path, **change):
        item = {"type": "FileChange", "id": key, "changes": {str(self.project / path): change}}
        return [{"type": "event_msg", "payload": {"type": "item_completed", "item": item}}]

    def diff(self, path, new):
        rows = list(
            difflib.unified_diff(self.project.read(path).splitlines(True), new.splitlines(True))
        )[2:]
        return "".join(
            row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n" for row in rows
        )

    def update(self, path, new):
        return self.change(
            path,
            new,
            lambda key: self.item(key, path, type="update", unified_diff=self.diff(path, new)),
        )

    def add(self, path, new):
        return self.change(path, new, lambda key: self.item(key, path, type="add", content=new))

    def delete(self, path):
        return self.change(
            path,
            None,
            lambda key: self.item(key, path, type="delete", content=self.project.read(path)),
        )

    def move(self, path, to, new):
        with self.running(paths=[path]) as event:
            event.changes = [FileChange(path, moved_to=to)]
            diff = self.diff(path, new)
            destination = str(self.project / to)
            self.note(
                *self.item(event.key, path, type="update", unified_diff=diff, move_path=destination)
            )
            (self.project / path).unlink()
            self.project.write({to: new})


class Claude(Logged):
    def __init__(self, project):
        self.root = project.root.parent / ".elsewhere"
        super().__init__(project, "claude", self.root / "projects/shop/s1.jsonl")

    def copy(self, path):
        copy = self.root / f"file-history/s1/{self.calls}@v1"
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes((self.project / path).read_bytes())
        return {"backupFileName": copy.name}

    def call(self, key):
        return {
            "type": "assistant",
            "uuid": f"row-{key}",
            "message": {"content": [{"type": "tool_use", "id": key}]},
        }

    def replace(self, path, old, new, backed_up=False):
        def rows(key):
            if backed_up:
                yield {
                    "type": "file-history-delta",
                    "messageId": f"row-{key}",
                    "trackingPath": path,
                    "backup": self.copy(path),
                }
            seen = self.project.read(path).replace("\r\n", "\n")
            result = {
                "filePath": str(self.project / path),
                "oldString": old,
                "newString": new,
                "originalFile": seen,
            }
            content = [{"type": "tool_result", "tool_use_id": key}]
            yield self.call(key)
            yield {
                "type": "user",
                "uuid": f"end-{key}",
                "message": {"content": content},
                "toolUseResult": result,
            }

        return self.change(path, self.project.read(path).replace(old, new), rows)


def test_codex_patches_replayed_from_the_commit_to_the_disk_are_verified(project):
    project.commit({"a": BASE, "moved": BASE})
    project.write({"untracked": "precious\r\n"})
    codex = Codex(project)
    codex.update("a", ONCE)
    before = project.tree()
    step = codex.update("a", TWICE)
    codex.add("new", "1")
    codex.delete("untracked")
    codex.move("moved", "elsewhere", ONCE)
    after = project.tree()

    assert grades(codex.rewind(step)) == {
        "a": ("restore", "verified"),
        "new": ("remove", "verified"),
        "untracked": ("restore", "exact"),
        "moved": ("restore", "verified"),
        "elsewhere": ("remove", "verified"),
    }
    assert project.tree() == before
    project.undo()
    assert project.tree() == after


def test_one_rewind_after_another_is_still_verified(project):
    project.commit({"a": BASE})
    codex = Codex(project)
    first = codex.update("a", ONCE)
    second = codex.update("a", TWICE)
    codex.rewind(second)
    codex.update("a", ONCE + " and another try")
    assert grades(codex.rewind(first)) == {"a": ("restore", "verified")}
    assert project.read("a") == BASE


def test_a_reversed_patch_alone_is_partial_and_goes_to_the_side_folder(project):
    project.commit({"a": BASE, "moved": BASE})
    project.write({"a": "dirty at the start\n" + BASE, "moved": "dirty\n" + BASE})
    codex = Codex(project)
    step = codex.update("a", "dirty at the start\n" + TWICE)
    codex.move("moved", "elsewhere", "dirty\n" + ONCE)
    before = project.tree()

    done = codex.rewind(step)

    assert {grade for _, grade in grades(done).values()} == {"partial"}
    assert project.tree() == before
    assert (
        Path(done.side_folder, "partial/a").read_bytes().decode() == "dirty at the start\n" + BASE
    )


def test_an_add_over_an_existing_file_never_deletes_it(project):
    project.commit({"tracked": "committed", ".gitignore": ".env\n"})
    project.write({".env": "mine"})
    codex = Codex(project)
    step = codex.add("tracked", "overwritten")
    codex.add(".env", "overwritten")
    assert {entry.path: entry.action for entry in codex.plan_before(step).entries} == {
        "tracked": "side",
        ".env": "leave",
    }


def test_what_a_shell_deleted_is_partial_or_gone_and_its_commands_are_listed(project):
    project.commit({"data/orders": "committed"})
    project.write({"data/refunds": "untracked", "notes": "untracked"})
    codex = Codex(project)
    step = codex.shell("rm -r data notes")
    codex.shell("ls; git status")
    codex.shell("./migrate")
    plan = codex.plan_before(step)
    assert {entry.path: entry.action for entry in plan.entries} == {
        "data/orders": "side",
        "data/": "gone",
        "notes": "gone",
    }
    assert plan.commands == [(step, "rm -r data notes"), (step + 2, "./migrate")]


def test_a_backup_is_exact_and_later_edits_of_the_persons_are_merged(project):
    project.write({"a": BASE})
    claude = Claude(project)
    first = claude.replace("a", "line 2\r", "good\r", backed_up=True)
    second = claude.replace("a", "line 9", "bad")
    project.write({"a": project.read("a") + " mine"})
    assert grades(claude.plan_before(first)) == {"a": ("merge", "exact")}
    assert grades(claude.rewind(second)) == {"a": ("merge", "verified")}
    assert project.read("a") == ONCE + " mine"


def test_with_no_backup_line_endings_are_settled_by_the_disk(project):
    project.write({"crlf": BASE, "mixed": "first\n" + BASE})
    claude = Claude(project)
    step = claude.replace("crlf", "line 9", "bad")
    claude.replace("mixed", "line 9", "bad")
    assert grades(claude.rewind(step)) == {
        "crlf": ("restore", "verified"),
        "mixed": ("side", "partial"),
    }
    assert project.read("crlf") == BASE


@pytest.mark.parametrize(("edited_since", "action"), [(False, "restore"), (True, "side")])
def test_after_a_shell_edit_a_backup_is_applied_only_if_nobody_wrote_later(
    project, edited_since, action
):
    project.write({"a": BASE})
    claude = Claude(project)
    step = claude.replace("a", "line 9", "bad", backed_up=True)
    claude.shell("echo more >> a")
    if edited_since:
        os.utime(project / "a", (time.time() + 60,) * 2)
    assert entry_for(claude.plan_before(step), "a").action == action


def test_the_backup_at_a_prompt_brings_back_what_the_next_command_deleted(project):
    project.write({"a": BASE})
    claude = Claude(project)
    snapshot = {
        "type": "file-history-snapshot",
        "messageId": "p",
        "snapshot": {"trackedFileBackups": {"a": claude.copy("a")}},
    }
    claude.note(
        snapshot,
        {"type": "user", "uuid": "p", "message": {"content": "Tidy up"}},
        claude.call("s1-1"),
    )
    assert grades(claude.rewind(claude.shell("rm a"))) == {"a": ("restore", "exact")}
    assert project.read("a") == BASE


@pytest.mark.parametrize("copy_kept", [True, False])
def test_kimis_backup_or_its_hash_makes_a_file_exact(project, home, copy_kept):
    project.write({"a": BASE}) if copy_kept else project.commit({"a": BASE})
    kimi = Logged(project, "kimi", home / "kimi/wire.jsonl")
    if copy_kept:
        (home / "kimi/file-history").mkdir()
        (home / "kimi/file-history/x@v1").write_bytes(BASE.encode())
    entry = {"key": "file-history/x@v1", "contentHash": hashlib.sha256(BASE.encode()).hexdigest()}

    def rows(key):
        yield {"type": "file_history.tracked", "path": "a", "entry": entry}
        yield {
            "event": {
                "type": "tool.call",
                "toolCallId": key,
                "name": "Write",
                "args": {"path": "a", "content": "x"},
            }
        }
        yield {"event": {"type": "tool.result", "toolCallId": key}}

    assert grades(kimi.rewind(kimi.change("a", "x", rows))) == {"a": ("restore", "exact")}
    assert project.read("a") == BASE


def test_a_secret_comes_back_from_the_log_unmasked_and_never_from_the_history(project):
    secret = "TOKEN=" + "a1" * 12 + "\n"
    project.write({"config": secret})
    codex = Codex(project)
    step = codex.delete("config")
    codex.rewind(step)
    assert project.read("config") == secret
    project.undo()
    codex.file.unlink()
    assert not codex.plan_before(step).changes
