"""A damaged store repairs whatever can be derived."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from sessions.checkpoints import objects, retention
from sessions.settings import Settings

DERIVED = [
    "config",
    "HEAD",
    "store.json",
    "index",
    "sharedindex.*",
    "last.json",
    "rules.json",
    "landmarks.json",
    "packed-refs",
    "info/*",
    "refs/kept/*",
    "objects/pack/*.idx",
]


def spoil(path, how):
    size = path.stat().st_size
    path.chmod(0o600)  # Windows deletes no read-only file.
    path.unlink()
    if how != "missing":
        path.write_bytes({"zeroed": bytes(size), "emptied": b""}[how])


@pytest.fixture
def saved(project):
    """A checkpoint in a pack, with a loose one after it."""
    project.write({"a": "one\r\n", ".gitattributes": "* text eol=lf\n", "node_modules/x": "1"})
    first = project.checkpoint()
    retention.prune(project.store, Settings())
    project.write({"b": "two"})
    project.checkpoint()
    return first


@pytest.mark.parametrize("how", ["zeroed", "emptied", "missing"])
@pytest.mark.parametrize("pattern", DERIVED)
def test_a_derived_file_is_made_again(project, cli, saved, pattern, how):
    damaged = list(Path(project.store.folder).glob(pattern))
    assert damaged
    for path in damaged:
        spoil(path, how)
    project.write({"a": "changed\r\n"})

    assert cli("checkpoint").status == 0
    assert cli("rewind", "--to", saved.id, "--yes").status == 0
    assert (project.read("a"), (project / "b").exists()) == ("one\r\n", False)
    assert cli("checkpoints", "--prune").status == 0
    cli("undo", "--yes")
    assert project.read("a") == "changed\r\n"


@pytest.mark.parametrize("folder", ["refs", "info", "scratch", "rewinds"])
def test_a_missing_folder_is_made_again(project, saved, folder):
    shutil.rmtree(project.store.path(folder))
    project.rewind_to(saved)
    assert not (project / "b").exists()


@pytest.mark.parametrize("how", ["zeroed", "emptied", "missing"])
def test_a_lost_object_is_written_again_from_the_workspace(project, saved, how):
    blob = objects.blob_id(b"two")
    spoil(Path(project.store.path("objects", blob[:2], blob[2:])), how)

    with suppress(objects.DamagedObjectError):
        project.rewind_to(saved)
    project.rewind_to(saved)
    project.undo()

    assert project.read("b") == "two"
