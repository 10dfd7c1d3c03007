import shutil

import pytest

from sessions import folders
from sessions.store.schema import MIGRATIONS
from tests.store.sample import FOLDER


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_what_every_format_stored_opens_whole(cli, version):
    shutil.unpack_archive(FOLDER / f"{version}.tar.xz", folders.data())

    listed = cli("list", "--json").json
    [heir] = [session for session in listed if session["relation"] == "handoff"]
    origin = cli("show", heir["parent"], "--json").json

    assert (len(listed), origin["session"]["title"], origin["events"][-1]["kind"]) == (
        7,
        "Renamed",
        "rewind",
    )
    assert "Keep the receipts" in cli("ledger", heir["id"]).out
    assert cli("search", "刷新", "--json").json[0]["agent"] == "kimi"
    workspace = ("--workspace", origin["session"]["cwd"])
    newest, *_, oldest = (
        checkpoint["id"] for checkpoint in cli("checkpoints", *workspace, "--json").json
    )
    assert "-1041,900,arrived broken" in cli("diff", oldest, newest, *workspace).out
