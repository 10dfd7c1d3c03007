import json

import pytest

from sessions import folders
from tests.safety.logs import put, row, texts
from tests.safety.test_privacy import our_bytes


def exclude(*entries):
    config = folders.config_file()
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(f"exclude = {json.dumps(entries)}")


def listed(cli):
    return [session["id"] for session in cli("list", "--all", "--json").json]


def call(cwd, tool, arguments, output):
    use = {"type": "tool_use", "id": "c", "name": tool, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": "c", "content": output}
    return [row(2, [use], "assistant", cwd=str(cwd)), row(3, [result], cwd=str(cwd))]


@pytest.fixture
def clients(home):
    (home / "clients/acme/api").mkdir(parents=True)
    return home / "clients"


@pytest.mark.parametrize(
    "entry",
    [
        "$HOME/clients/acme",
        "${WORK}/acme/",
        "~/clients/*",
        "~/cl*/ac?e",
        "~/**/acme",
        "clients/acme",
    ],
)
def test_an_entry_takes_globs_and_variables(home, clients, cli, monkeypatch, entry):
    monkeypatch.setenv("WORK", str(clients))
    exclude(entry)
    put(home, [row(1, "zanzibar", cwd=str(clients / "acme/api"))])
    put(home, [row(1, "open work", cwd=str(home / "acme-fans"))], "s2")

    assert listed(cli) == ["s2"]
    assert cli("doctor", "--json").json["faults"] == []


def test_a_variable_holds_in_a_process_that_lacks_it(home, clients, cli, monkeypatch):
    monkeypatch.setenv("WORK", str(clients))
    exclude("$WORK/acme")
    cli("doctor")
    monkeypatch.delenv("WORK")
    put(home, [row(1, "zanzibar", cwd=str(clients / "acme"))])

    assert listed(cli) == []


@pytest.mark.parametrize("entry", ["~/cleints", "$UNSET/acme", "~/clients/z*", "~/**/nowhere"])
def test_doctor_names_an_entry_that_matches_nothing(clients, cli, entry):
    exclude(entry, "~/clients")
    [fault] = cli("doctor", "--json").json["faults"]
    assert entry in fault


@pytest.mark.parametrize(
    ("tool", "arguments", "output"),
    [
        ("Read", {"file_path": "acme/plan.txt"}, "zanzibar"),
        ("Write", {"file_path": "acme/plan.txt", "content": "zanzibar"}, "ok"),
        ("Bash", {"command": "cd acme && cat plan.txt"}, "zanzibar"),
        ("Bash", {"command": "git -C acme log"}, "zanzibar"),
        ("Bash", {"command": "cat $HOME/clients/acme/plan.txt"}, "zanzibar"),
        ("Bash", {"command": "grep -r z ."}, "./acme/plan.txt:zanzibar"),
        ("Grep", {"pattern": "z"}, "acme/plan.txt:1:zanzibar"),
    ],
)
def test_work_from_a_parent_folder_is_not_stored(home, clients, cli, tool, arguments, output):
    exclude("~/clients/acme")
    rows = [row(1, "Look around", cwd=str(clients))]
    put(home, rows)
    cli("index")
    rows += call(clients, tool, arguments, output)
    put(home, rows)
    cli("index")
    put(home, [*rows, row(4, "It says zanzibar", "assistant", cwd=str(clients))])
    cli("index")

    assert b"zanzibar" not in our_bytes()
    assert "forget --excluded" in cli("doctor").out
    assert cli("forget", "--excluded", "--yes", "--json").json["forgotten"] == ["s1"]

    exclude()
    assert texts(cli)[-1] == "It says zanzibar"


def test_work_beside_an_excluded_folder_is_stored(home, clients, cli):
    exclude("~/clients/acme")
    looking = call(clients, "Bash", {"command": "ls && cat other/plan.txt"}, "acme\nother")
    put(home, [row(1, "Look around", cwd=str(clients)), *looking])

    assert listed(cli) == ["s1"]
