"""Each command's JSON is what its model in `sessions.schemas` says, and no more."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from pydantic import ValidationError

from sessions import schemas
from sessions.bisect import model as bisect_model
from sessions.brief import model as brief_model
from sessions.checkpoints import catalog
from sessions.checkpoints import model as checkpoint_model
from sessions.checkpoints.store import Store
from sessions.cli.commands import watch
from sessions.demo.shop import STORY
from sessions.demo.stage import staged
from sessions.hooks import status as hook_status
from sessions.indexers.base import presence
from sessions.model import events, ledger, session
from sessions.rewind import model as rewind_model
from sessions.schemas import files, history, installation
from sessions.schemas import ledger as ledger_schemas
from sessions.schemas.base import Document
from sessions.verify import report as verify_report
from tests.json_reference import command_parsers, field_paths, models_in
from tests.running.support import claude_open
from tests.support import stored

# The options of the first release, and the fields that it printed for the demo. Never edit it.
RELEASED = json.loads((Path(__file__).parent / "samples/commands-0.1.0.json").read_text("utf-8"))


def documents_in(value):
    if isinstance(value, list):
        for item in value:
            yield from documents_in(item)
    elif isinstance(value, Document):
        yield value
        for name in type(value).model_fields:
            yield from documents_in(getattr(value, name))


def undocumented(value):
    return {
        f"{type(document).__name__}.{name}"
        for document in documents_in(value)
        for name in document.model_extra
    }


@pytest.fixture
def shop():
    with staged() as folder:
        os.chdir(folder / "shop")
        yield folder / "shop"


@pytest.fixture
def run(cli):
    """Runs a command with --json, and returns its models. An empty list would prove nothing."""

    def run_command(command, *words):
        done = cli(command, "--json", *words)
        assert done.out, done.err
        parsed = schemas.parse(command, done.out)
        assert parsed != []
        assert undocumented(parsed) == set(), "Add these to sessions/schemas."
        return parsed

    return run_command


def removal_step(run):
    return run("search", "rm", "debug.log", "in:commands")[0].step


TRIALS = {}


def trial(command):
    """Registers a function that makes the command print each of its shapes."""

    def register(function):
        TRIALS[command] = function
        return function

    return register


@trial("index")
def try_index(run, shop):
    assert run("index").subagents == 1


@trial("status")
def try_status(run, shop):
    claude_open(shop.parent, STORY.id)
    assert run("status")[0].id == STORY.id


@trial("list")
def try_list(run, shop):
    assert STORY.id in [row.parent for row in run("list", "--all")]


@trial("search")
def try_search(run, shop):
    assert run("search", "coupon")[0].id == STORY.id
    assert run("search", "agent:codex")[0].agent == "codex"


@trial("brief")
def try_brief(run, shop):
    commit = events.Event("c", events.Kind.COMMAND, "git commit -m Go", output="[main 1a2b3c4] Go")
    stored([commit], cwd=str(shop))
    assert run("brief", "s1").commits[0].hash == "1a2b3c4"
    assert run("brief", STORY.id).findings
    assert run("brief", STORY.id, "--branch").sessions


@trial("show")
def try_show(run, shop):
    for row in run("list", "--all"):
        assert len(run("show", row.id).events) == row.steps


@trial("ledger")
def try_ledger(run, shop):
    found = run("ledger")
    assert all([found.obligations, found.evidence, found.claims, found.compactions, found.findings])


@trial("export")
def try_export(run, shop):
    assert run("export").ledger.risks


@trial("pin")
def try_pin(run, shop):
    assert run("pin", "Keep it short").session == STORY.id
    assert run("pin", "Keep it plain", "--everywhere").project == "*"


@trial("rules")
def try_rules(run, shop):
    run("pin", "Keep it short", "--project")
    for number in range(3):
        said = events.Event("p", events.Kind.PROMPT, f"Fix bug {number}. Never use pip here.")
        stored([said], f"s{number}", cwd=str(shop))
    found = run("rules")
    assert found.pinned
    assert found.suggested


@trial("dismiss")
def try_dismiss(run, shop):
    assert run("dismiss", run("ledger").findings[0].id).dismissed
    assert run("dismiss", "--kind", "all")[0].session == STORY.id


@trial("tick")
def try_tick(run, shop):
    obligations = run("ledger").obligations
    todo = next(entry for entry in obligations if (entry.kind, entry.status) == ("todo", "open"))
    assert run("tick", todo.id)[0].ticked


@trial("goal")
def try_goal(run, shop):
    assert run("goal", "Ship it").goal == "Ship it"


@trial("close")
def try_close(run, shop):
    assert run("close").closed


@trial("verify")
def try_verify(run, shop):
    assert run("verify").items


@trial("usage")
def try_usage(run, shop):
    stored([events.Event("p", events.Kind.PROMPT, "Hi")], tokens=session.Tokens(input=5))
    for grouping in ("day", "project", "model", "agent", "session"):
        assert sum(row.input for row in run("usage", "--by", grouping)) >= 5


@trial("audit")
def try_audit(run, shop):
    assert run("audit").total.sessions > 1
    assert run("audit", STORY.id).rows[0].recovery_latency.boundaries


@trial("checkpoint")
def try_checkpoint(run, shop):
    assert run("checkpoint").root == str(shop)


@trial("checkpoints")
def try_checkpoints(run, shop):
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.invalid"]
    late = {"GIT_COMMITTER_DATE": f"{int(run('list')[0].updated) - 60} +0000"}
    subprocess.run(["git", *identity, "commit", "-qam", "Go"], env=os.environ | late, check=True)
    assert "before" in [row.kind for row in run("checkpoints")]
    assert "commit" in [row.kind for row in run("checkpoints", STORY.id)]
    assert run("checkpoints", "--prune").kept


@trial("diff")
def try_diff(run, shop):
    assert run("diff", "--step", removal_step(run))[0].action == "delete"


@trial("rewind")
def try_rewind(run, shop):
    step = removal_step(run)
    assert not run("rewind", "--before", step, "--dry-run").applied
    assert run("rewind", "--before", step, "--conversation", "--yes").conversation


@trial("undo")
def try_undo(run, shop):
    run("rewind", "--before", removal_step(run), "--yes")
    assert run("undo", "--yes").applied
    assert run("show").events[-1].rewound.undoes


@trial("bisect")
def try_bisect(run, shop):
    has_prices = f'"{sys.executable}" -c "open(\'data/prices.csv\')"'
    assert run("bisect", "--run", has_prices, "--yes").step == removal_step(run)
    assert run("bisect", "--run", "exit 0", "--yes").step is None


@trial("blame")
def try_blame(run, shop):
    assert STORY.id in [line.id for line in run("blame", "shop/cart.py")]
    assert run("blame", "docs/usage.md:1")[0].id is None


@trial("fork")
def try_fork(run, shop):
    step = removal_step(run)
    assert not os.path.exists(run("fork", "--before", step, "--dry-run").worktree)
    assert run("fork", "--before", step).argv


@trial("handoff")
def try_handoff(run, shop):
    assert run("handoff").sections
    assert run("handoff", "--to", "codex", "--native", "--no-launch").id
    assert run("handoff", STORY.id, "--to", "aider", "--no-launch").id is None


@trial("resume")
def try_resume(run, shop):
    found = run("resume")
    assert found.id == STORY.id
    os.unlink(found.path)
    assert run("resume", STORY.id, "--yes").packet


@trial("hooks")
def try_hooks(run, shop):
    assert run("hooks", "status", "--agent", "claude")[0].state == "off"
    assert run("hooks", "install", "--agent", "claude", "--yes")[0].state != "off"


@trial("watch")
def try_watch(run, shop):
    store = Store.holding(str(shop))

    class OneCheckpoint:
        """Reports a real checkpoint, and is then stopped as by Ctrl-C."""

        def __init__(self, root, report):
            self.start = lambda: report(store, catalog.checkpoints(store)[0])
            self.stop = lambda: None

        @property
        def trouble(self):
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(watch, "Watcher", OneCheckpoint)
        assert run("watch").session == STORY.id


@trial("mcp")
def try_mcp(run, shop):
    assert run("mcp", "install", "--agent", "claude", "--yes")[0].changed


@trial("doctor")
def try_doctor(run, shop):
    run("hooks", "install", "--agent", "claude", "--yes")
    with open(run("list")[0].path, "a", encoding="utf-8") as log:
        log.write("{torn\n")
    found = run("doctor")
    assert found.hooks
    assert any(agent.unread for agent in found.agents)


@trial("rename")
def try_rename(run, shop):
    assert run("rename", STORY.id, "Coupons").title == "Coupons"


@trial("forget")
def try_forget(run, shop):
    assert STORY.id in run("forget", STORY.id, "--yes").forgotten


@pytest.mark.parametrize("command", schemas.OUTPUTS)
def test_a_command_prints_each_shape_that_it_promises(command, run, shop):
    printed = set()

    def recording(name, *words):
        parsed = run(name, *words)
        if name == command:
            printed.update(map(type, documents_in(parsed)))
        return parsed

    TRIALS[command](recording, shop)

    assert {next(models_in(output.shape)) for output in schemas.OUTPUTS[command]} <= printed


@pytest.mark.parametrize("command", RELEASED)
def test_nothing_that_was_released_is_gone(command):
    options = command_parsers()[command]._option_string_actions
    outputs = schemas.OUTPUTS.get(command, [])
    fields = {path for output in outputs for path in field_paths(output.shape)}

    assert set(RELEASED[command]["options"].split()) <= options.keys()
    assert set(RELEASED[command]["fields"].split()) <= fields


def test_every_command_with_json_has_a_schema():
    parsers = command_parsers()
    with_json = [name for name in parsers if "--json" in parsers[name]._option_string_actions]

    assert with_json == list(schemas.OUTPUTS)


@pytest.mark.parametrize(
    ("model", "field", "values"),
    [
        (history.SessionDocument, "relation", session.Relation),
        (history.RunningSession, "state", presence.State),
        (history.EventTodo, "status", events.TodoStatus),
        (ledger_schemas.ObligationDocument, "kind", ledger.ObligationKind),
        (ledger_schemas.ObligationDocument, "status", ledger.ObligationStatus),
        (ledger_schemas.EvidenceDocument, "outcome", ledger.Outcome),
        (ledger_schemas.ClaimDocument, "about", ledger.ClaimKind),
        (ledger_schemas.ClaimDocument, "verdict", ledger.Verdict),
        (ledger_schemas.RiskDocument, "kind", ledger.RiskKind),
        (ledger_schemas.FindingDocument, "kind", ledger.FindingKind),
        (ledger_schemas.FindingDocument, "level", ledger.Level),
        (ledger_schemas.BriefDocument, "state", brief_model.State),
        (ledger_schemas.VerifiedItem, "kind", verify_report.ItemKind),
        (files.ListedCheckpoint, "kind", checkpoint_model.Kind),
        (files.RewoundFile, "action", rewind_model.Action),
        (files.Bisection, "cause", bisect_model.Cause),
        (files.BisectRun, "outcome", bisect_model.Outcome),
        (installation.AgentHooks, "state", hook_status.State),
    ],
)
def test_a_field_lists_the_values_that_the_code_has(model, field, values):
    assert set(get_args(model.model_fields[field].annotation)) == set(get_args(values))


def test_an_event_has_no_field_kind_or_status_that_the_schema_lacks():
    """Fields at their default are left out, so no sample would show them all."""
    fields = history.EventDocument.model_fields
    parts = {
        history.EventChange: events.FileChange,
        history.EventCompaction: events.Compaction,
        history.EventRewind: events.Rewound,
    }

    assert set(fields) == {*events.Event.__struct_fields__, "question"}
    assert {*get_args(fields["kind"].annotation), "question"} == set(events.Kind)
    assert set(get_args(fields["status"].annotation)) == set(events.Status)
    for model, struct in parts.items():
        assert set(model.model_fields) == set(struct.__struct_fields__)


@pytest.mark.parametrize("text", ['{"session": "s"}', '{"session": "s", "closed": "true"}', "[]"])
def test_a_missing_field_or_a_wrong_type_is_refused(text):
    with pytest.raises(ValidationError):
        schemas.parse("close", text)


def test_a_field_from_a_later_release_is_kept():
    parsed = schemas.parse("close", '{"session": "s", "closed": true, "by": "me"}')

    assert undocumented(parsed) == {"Closed.by"}


def test_the_schema_command_prints_one_or_all(cli):
    schema = cli("schema", "goal").json

    assert schema["required"] == ["session", "goal"]
    assert cli("schema").json["goal"] == schema
    assert cli("schema", "demo").status == 2


@pytest.mark.parametrize("words", [["status"], ["search", "coupon"], ["list"]])
def test_quick_commands_print_json_without_pydantic_or_logging(shop, words):
    claude_open(shop.parent, STORY.id)
    probe = f"""
import sys
from sessions.cli.main import main
main({[*words, "--json"]})
print(sorted(sys.modules.keys() & {{"pydantic", "logging"}}))
"""
    done = subprocess.run([sys.executable, "-c", probe], capture_output=True, encoding="utf-8")
    printed, loaded = done.stdout.splitlines()

    assert json.loads(printed)[0]["id"] == STORY.id
    assert loaded == "[]"
