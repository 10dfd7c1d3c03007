"""Windows neither deletes nor renames an open file. These tests hold on every system."""

import json
import os
import sys
import threading
from pathlib import PurePosixPath, PureWindowsPath

import apsw
import pytest

from sessions import atomic, folders
from sessions.checkpoints import files
from sessions.indexers.base.database import file_uri
from sessions.indexers.base.records import records_in
from sessions.store.database import discard_derived, open_derived
from sessions.store.history import History


def open_cache():
    return open_derived("notes.db", 1, "CREATE TABLE notes (text)", History().database)


def test_a_damaged_cache_is_replaced():
    (folders.cache() / "notes.db").write_bytes(b"not a database" * 1000)

    assert open_cache().rows("SELECT text FROM notes") == []


def test_a_cache_that_is_open_elsewhere_is_discarded_with_all_its_text():
    elsewhere = open_cache()
    elsewhere.rows("INSERT INTO notes VALUES ('a private matter')")

    discard_derived("notes.db")

    assert open_cache().rows("SELECT text FROM notes") == []
    for path in folders.cache().glob("notes.db*"):
        assert path.name.endswith("-shm") or b"a private matter" not in path.read_bytes()


def test_an_agent_can_rename_the_log_that_is_being_read(tmp_path):
    log = tmp_path / "会话.jsonl"
    log.write_text("".join(json.dumps({"number": number}) + "\n" for number in (1, 2)))
    records = records_in(str(log))
    assert next(records) == {"number": 1}

    os.rename(log, tmp_path / "archived.jsonl")

    assert list(records) == [{"number": 2}]


def test_a_folder_of_read_only_files_is_removed(tmp_path):
    blob = tmp_path / "objects/ab/cdef"
    blob.parent.mkdir(parents=True)
    blob.touch()
    blob.chmod(0o444)

    files.remove_folder(str(tmp_path / "objects"))

    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_open_for_a_moment_is_replaced(tmp_path):
    path = tmp_path / "note"
    path.write_bytes(b"old")
    reader = path.open("rb")
    threading.Timer(0.05, reader.close).start()

    atomic.write(path, b"new")

    assert path.read_bytes() == b"new"


def test_a_missing_log_raises_the_usual_error(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"gone\.jsonl"):
        list(records_in(str(tmp_path / "gone.jsonl")))


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"C:\Users\Li Na\a.db"), "file:///C:/Users/Li%20Na/a.db"),
        (PureWindowsPath(r"\\wsl.localhost\Ubuntu\a.db"), "file:////wsl.localhost/Ubuntu/a.db"),
        (PurePosixPath("/home/50%/a?#.db"), "file:///home/50%25/a%3F%23.db"),
    ],
)
def test_a_database_uri_names_no_host(path, uri):
    assert file_uri(path) == uri


@pytest.mark.skipif(sys.platform == "win32", reason="It would need a real network share.")
def test_sqlite_opens_the_uri_of_a_share(tmp_path):
    apsw.Connection(str(tmp_path / "a.db")).execute("CREATE TABLE notes (text)")
    share = PureWindowsPath(f"/{tmp_path}/a.db")
    flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI

    assert apsw.Connection(file_uri(share), flags=flags).table_exists(None, "notes")
