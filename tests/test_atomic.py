import os
import stat

import pytest

from sessions import atomic


def test_a_new_file_is_private_unless_a_mode_is_given(tmp_path):
    atomic.write(tmp_path / "private", b"1")
    atomic.write(tmp_path / "shared", b"2", mode=0o644, durable=True)

    assert (tmp_path / "shared").read_bytes() == b"2"
    assert stat.S_IMODE((tmp_path / "private").stat().st_mode) == 0o600
    assert stat.S_IMODE((tmp_path / "shared").stat().st_mode) == 0o644


def test_a_failed_write_leaves_the_old_content_and_no_draft(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError("No space left on device")

    folder = tmp_path / "folder"
    folder.mkdir()
    atomic.write(folder / "file", b"old")
    monkeypatch.setattr(os, "fsync", fail)

    with pytest.raises(OSError, match="No space"):
        atomic.write(folder / "file", b"new", durable=True)

    assert os.listdir(folder) == ["file"]
    assert (folder / "file").read_bytes() == b"old"
