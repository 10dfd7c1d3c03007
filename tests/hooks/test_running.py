import json

import pytest

from tests.safety.logs import put, row

RULE = row(1, "Add the coupon. Never change the signature of total().")
BOUNDARY = [
    json.dumps({"type": "system", "subtype": "compact_boundary", "uuid": "b"}).encode(),
    row(2, "The user wants a coupon.", isCompactSummary=True),
]


@pytest.mark.parametrize("payload", [b"", b"[]", b"\xff", b'{"hook_event_name": "Stop"}'])
def test_a_hook_never_fails_the_agent_and_doctor_tells_why(hook, cli, payload):
    assert hook(payload, "--no-such-flag") == (0, "", "")
    assert len(cli("doctor", "--json").json["hook_errors"]) == 1


def test_the_end_of_a_turn_keeps_the_session(hook, cli, home):
    path = put(home, [RULE])
    hook("Stop")
    path.unlink()
    assert cli("list", "--json").json[0]["archived"]


def test_a_step_gets_a_checkpoint_before_and_after(hook, cli, home):
    (home / "shop").mkdir()
    cli("checkpoint", "--workspace", home / "shop")
    for event in ("PreToolUse", "PostToolUseFailure"):
        hook(
            event,
            cwd=str(home / "shop"),
            tool_name="Bash",
            tool_use_id="c1",
            tool_input={"command": "make"},
        )
    listed = cli("checkpoints", "--workspace", home / "shop", "--json").json
    assert [(checkpoint["kind"], checkpoint["call"]) for checkpoint in listed[:2]] == [
        ("after", "c1"),
        ("before", "c1"),
    ]


def test_obligations_come_back_once_for_each_compaction(hook, home):
    put(home, [RULE])
    assert hook("SessionStart", source="resume").out == ""
    put(home, [RULE, *BOUNDARY])

    context = hook("SessionStart", source="resume").json["hookSpecificOutput"]["additionalContext"]
    assert "Never change the signature of total()." in context

    given = {
        "type": "attachment",
        "uuid": "h",
        "attachment": {"type": "hook_additional_context", "content": [context]},
    }
    put(home, [RULE, *BOUNDARY, json.dumps(given).encode()])
    assert hook("SessionStart", source="resume").out == ""
