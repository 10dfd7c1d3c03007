"""The hooks of agents that differ from Claude Code's protocol. tests/live runs them for real."""

import pytest

from sessions.indexers import registry
from sessions.model.calls import nickname

BEFORE = {
    "session_id": "top",
    "cwd": "/shop",
    "hook_event_name": "PreToolUse",
    "tool_input": {"command": "make"},
}
SHELL = {"tool_name": "run_shell_command"}


@pytest.mark.parametrize(
    ("agent", "fields", "session", "call"),
    [
        (
            "codebuddy",
            {"tool_name": "Bash", "tool_use_id": "c1", "agent_id": "agent-a"},
            "agent-a",
            "c1",
        ),
        (
            "qwen",
            SHELL | {"tool_use_id": "made up", "tool_call_id": "c1", "agent_id": "a"},
            "agent-a",
            "c1",
        ),
        ("gemini", SHELL | {"hook_event_name": "BeforeTool"}, "top", nickname("make")),
        (
            "copilot",
            {"tool_name": "Bash", "session_id": "a", "agent_id": "a", "parent_agent_id": "top"},
            "a",
            nickname("make"),
        ),
    ],
)
def test_a_call_is_named_as_the_log_will_have_it(agent, fields, session, call):
    event = registry.hooks(agent).read_event(BEFORE | fields)

    assert (event.moment, event.session, event.call, event.command) == (
        "before",
        session,
        call,
        "make",
    )
    assert (event.root or event.session) == "top"
