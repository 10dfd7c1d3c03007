"""History is found wherever an editor, a system or a package keeps it."""

import json
import os
import shutil

import pytest

from sessions import folders
from sessions.indexers.base.editors import folder_in
from sessions.ingest import watcher
from sessions.testing import Act, Disk
from tests.indexers.fixtures import fixtures
from tests.indexers.support import indexed, problems_of, write_lines

FIXTURES = {fixture.__name__: fixture for fixture in fixtures()}
TURN = [Act("prompt", "Count the herons."), Act("reply", "Nine.")]
CODE = ".config/Code/User"
ROO = f"{CODE}/globalStorage/rooveterinaryinc.roo-cline"
FLATPAK_CODE = ".var/app/com.visualstudio.code"
MAC = "Library/Application Support"
CODEBUDDY = ".local/share/CodeBuddyExtension"


def write_elsewhere(home, name, usual, place):
    """Log a turn, and move it from its usual folder under the home to another."""
    draft = home / "draft"
    with Disk(draft) as disk:
        session = FIXTURES[name](disk, str(home)).play(TURN)
    (home / place).parent.mkdir(parents=True, exist_ok=True)
    shutil.move(draft / usual, home / place)
    return session


def settle(home):
    """Folders that changed a moment ago are always looked at again."""
    for folder in (home, *home.rglob("*")):
        if folder.is_dir():
            os.utime(folder, (1_700_000_000, 1_700_000_000))


def found(history):
    return [(session.agent, session.title) for session in history.sessions()]


@pytest.mark.parametrize(
    ("name", "usual", "place"),
    [
        ("Roo", CODE, ".vscode-server/data/User"),
        ("Roo", CODE, ".cursor-server/data/User"),
        ("Roo", CODE, ".vscode-remote/data/User"),
        ("Roo", CODE, ".local/share/code-server/User"),
        ("Roo", CODE, f"{CODE}/profiles/-4f2a"),
        ("Roo", CODE, f"{MAC}/Kiro/User"),
        ("Roo", CODE, "AppData/Roaming/Code - Insiders/User"),
        ("Roo", CODE, f"{FLATPAK_CODE}/config/Code/User"),
        ("Roo", CODE, "snap/codium/current/.config/VSCodium/User"),
        ("Roo", ROO, ".vscode-mock/global-storage"),
        ("ClineExtension", f"{CODE}/globalStorage/saoudrizwan.claude-dev", ".cline/data"),
        ("Zed", ".local/share/zed", ".var/app/dev.zed.Zed-Preview/data/zed"),
        ("Zed", ".local/share/zed", "AppData/Local/Zed"),
        ("Zed", ".local/share/zed", f"{MAC}/Zed"),
        ("OpenCode", ".local/share/opencode", f"{FLATPAK_CODE}/data/opencode"),
        ("Gemini", ".gemini", "snap/gemini-cli/common/.gemini"),
        (
            "CursorIde",
            ".config/Cursor",
            "AppData/Local/Packages/Cursor_1/LocalCache/Roaming/Cursor",
        ),
        ("CodeBuddyEditor", CODEBUDDY, f"{MAC}/CodeBuddyExtension"),
        ("CodeBuddyEditor", f"{CODEBUDDY}/Data/user/VSCode/account", f"{CODEBUDDY}/Data"),
        ("Devin", ".local/share/devin", "AppData/Roaming/devin"),
        ("Hermes", ".hermes", "AppData/Local/hermes"),
    ],
)
def test_a_place_that_appears_after_the_first_run_is_found(home, name, usual, place):
    (home / ".config").mkdir()
    settle(home)
    history = indexed()

    session = write_elsewhere(home, name, usual, place)

    assert found(indexed(history=history)) == [(session.agent, "Count the herons.")]


@pytest.mark.parametrize("place", [".config/Brand New Fork/User", ".newfork-server/data/User"])
def test_an_editor_that_we_have_no_name_for_is_found(home, place):
    write_elsewhere(home, "Roo", CODE, place)

    assert found(indexed()) == [("roo", "Count the herons.")]


def test_a_folder_chosen_in_the_editors_settings_is_found(home):
    write_elsewhere(home, "Roo", ROO, "my tasks")
    setting = json.dumps({"roo-cline.customStoragePath": str(home / "my tasks")})
    (home / CODE).mkdir(parents=True)
    text = f"\ufeff// Mine\r\n{setting[:-1]},\r\n}}"
    (home / CODE / "settings.json").write_text(text, encoding="utf-8")

    assert found(indexed()) == [("roo", "Count the herons.")]


def test_an_editor_started_without_the_shells_variables_is_found(home, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "dotfiles"))
    write_elsewhere(home, "Roo", CODE, CODE)

    assert found(indexed()) == [("roo", "Count the herons.")]


def test_the_watcher_does_not_watch_every_sandboxed_app(home):
    write_elsewhere(home, "Zed", ".local/share/zed", ".var/app/dev.zed.Zed/data/zed")
    indexed()

    assert list(watcher._log_folders()) == [str(home / ".var/app/dev.zed.Zed/data/zed/threads")]


@pytest.mark.parametrize(
    ("name", "usual", "variable", "value"),
    [
        ("Qwen", ".qwen", "QWEN_HOME", ".qwen"),
        ("Gemini", ".gemini", "GEMINI_CLI_HOME", ""),
        ("Copilot", ".copilot", "COPILOT_HOME", ".copilot"),
        ("CodeBuddy", ".codebuddy", "CODEBUDDY_CONFIG_DIR", ".codebuddy"),
        ("Hermes", ".hermes", "HERMES_HOME", ".hermes"),
        ("Omnigent", ".omnigent", "OMNIGENT_DATA_DIR", ".omnigent"),
        ("OpenCode", ".local", "XDG_DATA_HOME", ".local/share"),
        ("Kilo", ".local", "KILO_DB", ".local/share/kilo/kilo.db"),
    ],
)
def test_a_session_of_another_home_is_resumed_there(home, cli, name, usual, variable, value):
    session = write_elsewhere(home, name, usual, f"other/{usual}")
    folders.config_file().parent.mkdir(parents=True)
    folders.config_file().write_text('homes = ["~/other"]')

    assert cli("resume", session.id, "--json").json["env"] == {
        variable: str(home / "other" / value)
    }


def test_a_session_of_a_hermes_profile_is_resumed_there(home, cli):
    session = write_elsewhere(home, "Hermes", ".hermes", ".hermes/profiles/work")

    environment = cli("resume", session.id, "--json").json["env"]

    assert environment == {"HERMES_HOME": str(home / ".hermes/profiles/work")}


@pytest.mark.parametrize("name", ["CodeBuddyEditor", "ClineExtension", "CursorIde"])
def test_an_editors_session_gets_no_command_that_would_fail(home, cli, name):
    with Disk(home) as disk:
        session = FIXTURES[name](disk, str(home)).play(TURN)

    outcome = cli("resume", session.id, "--print")

    assert outcome.status == 1
    assert "Only the editor" in outcome.err


@pytest.mark.parametrize(
    ("uri", "folder"),
    [
        ("file:///srv/%E5%95%86%E5%BA%97%20one/", "/srv/商店 one"),
        ("file:///c%3A/Users/me/shop", "C:\\Users\\me\\shop"),
        ("file://wsl.localhost/Ubuntu/srv", "\\\\wsl.localhost\\Ubuntu\\srv"),
        ("vscode-remote://ssh-remote%2Bbox/srv/shop", "/srv/shop"),
        ("untitled:Untitled-1", ""),
        (None, ""),
    ],
)
def test_the_folder_in_an_address(uri, folder):
    assert folder_in(uri) == folder


@pytest.mark.parametrize(("worktree", "folder"), [("/srv/pond", "/srv/pond"), ("/", "")])
def test_an_opencode_session_with_no_folder_has_its_projects(home, worktree, folder):
    with Disk(home) as disk:
        FIXTURES["OpenCodeFiles"](disk, "").play(TURN)
    [file] = home.rglob("storage/session/*/*.json")
    project = file.parents[2] / "project" / f"{file.parent.name}.json"
    write_lines(project, [{"worktree": worktree}])

    assert [session.cwd for session in indexed("opencode").sessions()] == [folder]


def test_qoders_ide_keeps_transcripts_in_a_folder_of_their_own(home):
    opening = {"type": "session_meta", "data": {"meta_type": "session_info"}}
    prompt = {"type": "user", "uuid": "u1", "message": {"content": "Count the herons."}}
    write_lines(home / ".qoder/projects/-pond/transcript/one.jsonl", [opening, prompt])

    history = indexed("qoder")

    assert found(history) == [("qoder", "Count the herons.")]
    assert problems_of(history) == {}


def test_a_codebuddy_message_whose_file_cannot_exist_costs_only_itself(home):
    with Disk(home) as disk:
        chat = FIXTURES["CodeBuddyEditor"](disk, "/pond")
        chat.listed.append({"id": "long" * 100})
        chat.play(TURN)

    history = indexed("codebuddy")

    assert found(history) == [("codebuddy", "Count the herons.")]
    assert problems_of(history) == {"a message whose file is missing or torn": 1}
