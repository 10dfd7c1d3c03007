import json
import os
import re
import shutil
from pathlib import Path

import pytest

from sessions.errors import SessionsError
from sessions.handoff.build import build_packet
from sessions.handoff.cut import cut_conversation
from sessions.handoff.saved import forget_packets
from sessions.handoff.targets import targets
from sessions.indexers import registry
from sessions.indexers.base.native import Seed, Turn
from sessions.indexers.base.scan import Home
from sessions.ingest.resolve import resolve
from sessions.store.history import History
from tests.handoff.support import (
    DATA_RULE,
    DOCS_TODO,
    SIGNATURE_RULE,
    FakeAgent,
    limit,
    prompt,
    repository,
    session_of,
    story,
)
from tests.running.support import claude_open

AGENTS = ("codex", "claude", "kimi")
pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in agents are scripts")


@pytest.fixture
def shop(home):
    return repository(home / "my 'shop' $HOME")


@pytest.fixture
def programs(home, monkeypatch):
    """A PATH with git and no agent, and a person at the terminal."""
    folder = home / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    for command in ("handoff", "resume"):
        monkeypatch.setattr(f"sessions.cli.commands.{command}.in_terminal", lambda: True)
    return folder


def saved_packet(home):
    [path] = home.glob("**/packets/*/*.md")
    return path


def native(cli, ref, agent, *options):
    return cli("handoff", ref, "--to", agent, "--native", "--no-launch", "--json", *options).json


def written(home, agent, folder, *turns):
    return registry.native(agent).write(Home(str(home)), Seed(str(folder), "Shop", turns))


def test_codex_gets_the_packet_as_one_argument(cli, home, shop, programs):
    codex = FakeAgent(programs, "codex")
    session_of([*story(), prompt("Mind $(touch x) and 'quotes' and {file}")], shop)
    claude_open(home, "s1")

    outcome = cli("handoff", "s1", "--to", "codex", "--yes", "--", "--model", "small")

    words, folder, _ = codex.started()
    assert words == ["--model", "small", "--", saved_packet(home).read_text().removesuffix("\n")]
    assert "$(touch x) and 'quotes' and {file}" in words[-1]
    assert (folder, outcome.status) == (str(shop), 7)
    assert all(
        words in outcome.err
        for words in ("Claude Code session s1", "Took checkpoint", "still open")
    )
    assert saved_packet(home).stat().st_mode & 0o077 == 0


def test_no_second_agent_starts_unasked_while_the_first_waits_out_its_limit(
    cli, home, shop, programs
):
    FakeAgent(programs, "codex")
    session_of([*story(), limit()], shop)
    claude_open(home, "s1", status="idle")

    outcome = cli("handoff", "s1", "--to", "codex")

    assert outcome.status == 1
    assert "may carry on by itself when its limit resets" in outcome.err
    assert not (programs / "codex.json").exists()


@pytest.mark.parametrize(
    ("agent", "option"), [("cline", "--auto-approve false"), ("roo", "--require-approval")]
)
def test_an_agent_that_approves_everything_is_made_to_ask(cli, shop, agent, option):
    session_of(story(), shop)

    argv = cli("handoff", "s1", "--to", agent, "--no-launch", "--json").json["argv"]

    assert " ".join(argv).startswith(f"{agent} {option} ")


def test_the_persons_own_choice_of_approvals_stands(cli, shop):
    session_of(story(), shop)
    words = ("--no-launch", "--json", "--", "--auto-approve", "true")

    assert "false" not in cli("handoff", "s1", "--to", "cline", *words).json["argv"]


def test_an_agent_that_cannot_be_made_to_ask_starts_only_with_consent(cli, shop, programs):
    pi = FakeAgent(programs, "pi")
    session_of(story(), shop)

    assert "without asking" in cli("handoff", "s1", "--to", "pi").err
    assert not (programs / "pi.json").exists()
    cli("handoff", "s1", "--to", "pi", "--yes")
    assert SIGNATURE_RULE in pi.started()[0][0]


def test_openclaw_gets_a_session_of_its_own(cli, shop):
    session_of(story(), shop)

    argv = cli("handoff", "s1", "--to", "openclaw", "--no-launch", "--json").json["argv"]

    assert re.fullmatch(r"handoff-[0-9a-f]{12}", argv[argv.index("--session") + 1])


def test_a_packet_too_long_for_an_argument_is_named(cli, home, shop):
    session_of(story(), shop)
    words = ("--budget", 400_000, "--note", "Mind this. " * 12_000, "--no-launch", "--json")

    argv = cli("handoff", "s1", "--to", "gemini", *words).json["argv"]

    assert argv[-1] == f"Read {saved_packet(home)} and take over the work in it."


def test_claude_gets_it_off_the_command_line(cli, home, shop, programs):
    claude = FakeAgent(programs, "claude")
    session_of(story(), shop, agent="codex")

    cli("handoff", "s1", "--to", "claude")

    assert claude.started() == [[], str(shop), saved_packet(home).read_text()]


def test_a_packet_too_long_for_an_argument_goes_into_a_session(cli, shop, programs):
    codex = FakeAgent(programs, "codex")
    session_of(story(), shop)

    cli("handoff", "s1", "--to", "codex", "--budget", 200_000, "--note", "word " * 30_000)

    [verb, new], _, _ = codex.started()
    assert verb == "resume"
    assert resolve(History(), new).parent == "s1"


def test_a_missing_agent_or_folder_leaves_the_saved_packet(cli, home, shop, programs):
    session_of(story())

    absent = cli("handoff", "s1", "--to", "codex")
    codex = FakeAgent(programs, "codex")
    gone = cli("handoff", "s1", "--to", "codex")

    assert (absent.status, gone.status) == (1, 1)
    assert "not installed" in absent.err
    assert "--workspace" in gone.err
    assert all(str(saved_packet(home)) in outcome.err for outcome in (absent, gone))
    cli("handoff", "s1", "--to", "codex", "--workspace", shop)
    assert codex.started()[1] == str(shop)
    assert [target.name for target in targets() if target.installed] == ["codex"]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_native_session_inherits_and_adds_nothing_of_its_own(cli, shop, agent):
    session_of(story(), shop)

    new = native(cli, "s1", agent)

    assert "All tests pass." in Path(new["path"]).read_text()
    shown = cli("show", new["id"], "--json").json
    assert (shown["session"]["parent"], shown["session"]["agent"]) == ("s1", agent)
    assert not [event for event in shown["events"] if event["kind"] == "prompt"]
    ledger = cli("ledger", new["id"], "--json").json
    texts = [
        obligation["text"] for obligation in ledger["obligations"] if obligation["status"] == "open"
    ]
    assert [texts.count(text) for text in (SIGNATURE_RULE, DATA_RULE, DOCS_TODO)] == [1, 1, 1]
    assert [obligation["kind"] for obligation in ledger["obligations"]].count("goal") == 1
    assert not ledger["claims"]


def test_a_chain_keeps_rules_notes_and_the_truth_without_nesting(cli, shop):
    session_of(story(), shop)
    second = native(cli, "s1", "codex", "--note", "Never push to main.")
    third = native(cli, second["id"], "kimi")

    packet = cli("handoff", third["id"], "--to", "claude", "--print").out

    once = (
        SIGNATURE_RULE,
        DATA_RULE,
        DOCS_TODO,
        "Never push to main.",
        "# Handoff from",
        '"All tests pass." is stale',
        "SAVE10",
    )
    assert {words: packet.count(words) for words in once} == dict.fromkeys(once, 1)
    assert "rm -r data" in packet


def test_an_unfinished_request_survives_a_session_in_which_nothing_happened(cli, shop):
    session_of([*story(), prompt("Also rename the basket to cart.")], shop)

    packet = cli("handoff", native(cli, "s1", "claude")["id"], "--print").out

    assert "Also rename the basket to cart." in packet.partition("## Constraints")[0]


def test_an_agent_without_a_native_form_is_refused(cli, shop):
    session_of(story(), shop)
    outcome = cli("handoff", "s1", "--to", "pi", "--native")
    assert outcome.status == 1
    assert "only for claude, codex, kimi" in outcome.err


@pytest.mark.parametrize(
    ("agent", "verb"), [("codex", "resume"), ("claude", "--resume"), ("kimi", "-r")]
)
def test_resume_starts_the_sessions_own_agent_in_its_folder(cli, home, shop, programs, agent, verb):
    program = FakeAgent(programs, agent)
    session = written(home, agent, shop, Turn("Fix the cart.", "I will."))

    assert cli("resume", session.id).status == 7
    assert program.started()[:2] == [[verb, session.id], str(shop)]


def test_an_archived_session_is_offered_a_rebuild(cli, home, shop):
    session = written(home, "claude", shop, Turn(f"Fix the cart. {SIGNATURE_RULE}", "I will."))
    cli("index")
    os.unlink(session.path)

    refused = cli("resume", session.id)
    new = cli("resume", session.id, "--yes", "--json").json

    assert (refused.status, "--yes" in refused.err) == (1, True)
    assert new["argv"] == ["claude", "--resume", new["id"]]
    assert SIGNATURE_RULE in Path(new["path"]).read_text()


@pytest.mark.parametrize("agent", AGENTS)
def test_a_cut_copies_the_original_unmasked_and_leaves_it_alone(home, shop, agent):
    token = "ghp_" + "a1B2" * 9
    original = written(
        home,
        agent,
        shop,
        Turn(f"Log in with {token}", "I did."),
        Turn("Drop the tables.", "Dropped."),
    )
    before = Path(original.path).read_bytes()
    history = History()

    new = cut_conversation(history, resolve(history, original.id), 3)

    cut = resolve(history, new.id)
    events = list(history.events(cut.number))
    assert [event.kind for event in events] == ["prompt", "reply", "handoff", "handoff"]
    assert "Drop the tables." in events[2].text
    assert cut.parent == original.id
    assert token in Path(new.path).read_text()
    assert Path(original.path).read_bytes() == before
    os.unlink(original.path)
    with pytest.raises(SessionsError, match="log is gone"):
        cut_conversation(history, history.find(original.id), 3)


def test_a_codex_cut_in_mid_turn_leaves_no_call_unanswered(home, shop):
    def call(name):
        return {
            "type": "function_call",
            "name": "exec_command",
            "call_id": name,
            "arguments": f'{{"cmd": "{name}"}}',
        }

    def result(name):
        return {
            "type": "function_call_output",
            "call_id": name,
            "output": "Process exited with code 0",
        }

    original = written(home, "codex", shop, Turn("Tidy up.", "I will."))
    items = [call("ls"), result("ls"), call("pwd"), call("reboot"), result("pwd"), result("reboot")]
    records = [
        ("event_msg", {"type": "task_started", "turn_id": "t"}),
        *(("response_item", item) for item in items),
    ]
    with open(original.path, "a") as log:
        log.writelines(
            json.dumps({"type": kind, "payload": payload}) + "\n" for kind, payload in records
        )
    history = History()
    session = resolve(history, original.id)
    [step] = [event.step for event in history.events(session.number) if event.text == "reboot"]

    new = cut_conversation(history, session, step)

    payloads = [json.loads(line)["payload"] for line in Path(new.path).read_text().splitlines()]
    assert [payload["call_id"] for payload in payloads if "call_id" in payload] == ["ls", "ls"]
    assert {"type": "task_complete", "turn_id": "t"} in payloads


def test_forgetting_removes_saved_packets(cli, home, shop):
    history, session = session_of(story(), shop)
    cli("handoff", "s1", "--to", "codex", "--no-launch")
    assert saved_packet(home).read_text().strip() == build_packet(history, session, "codex").text

    forget_packets(history, session)

    assert not list(home.glob("**/packets/*/*.md"))
    assert not history.database.rows("SELECT * FROM packets")


def test_handing_on_a_second_time_says_where_the_work_went(cli, shop):
    session_of(story(), shop)
    native(cli, "s1", "codex")

    assert "has had this work since" in cli("handoff", "s1", "--to", "kimi", "--no-launch").err


def test_pins_for_the_project_and_for_everywhere_are_in_the_packet(cli, shop, monkeypatch):
    session_of(story(), shop)
    monkeypatch.chdir(shop)
    cli("pin", "--project", "Write dates as ISO 8601.")
    cli("pin", "--everywhere", "Answer in English.")

    packet = cli("handoff", "s1", "--print").out

    assert "- Write dates as ISO 8601. (pinned)" in packet
    assert "- Answer in English. (pinned)" in packet
