import pytest

from sessions import folders

REQUIRED = "Add the coupon. Done means `pytest` passes."
FAILED = "1 failed, 2 passed in 0.1s"
PASSED = "3 passed in 0.1s"


def edit(agent):
    path = str(agent.project / "src/cart.py")
    agent.call("Edit", {"file_path": path, "old_string": "sum(", "new_string": "total_of("})


def end(agent, reply, *flags, **fields):
    """Returns what the turn is sent back with."""
    agent.say(reply)
    return agent.fire("Stop", *flags, last_assistant_message=reply, **fields).get("reason", "")


def test_a_false_claim_is_sent_back_once_and_only_with_the_gate(agent):
    agent.prompt("Add the coupon.")
    agent.shell("pytest | tail", output=FAILED)

    assert end(agent, "All tests pass.") == ""
    assert end(agent, "All tests pass.", "--gate", stop_hook_active=True) == ""
    assert "Run: pytest" in end(agent, "All tests pass.", "--gate")
    assert end(agent, "All tests pass.", "--gate") == ""


def test_every_alarm_of_the_turn_is_sent_back_and_none_of_an_earlier_turn(agent):
    folders.config_file().parent.mkdir(parents=True)
    folders.config_file().write_text("guard = false")
    agent.prompt("Add the coupon. Never delete data/.")
    agent.shell("rm -r data")
    agent.shell("pytest | tail", output=FAILED)

    reason = end(agent, "All tests pass.", "--gate")

    assert "Never delete data/." in reason
    assert "All tests pass." in reason
    agent.prompt("Where is the coupon defined?")
    assert end(agent, "In cart.py.", "--gate") == ""


def test_a_stale_check_is_sent_back(agent):
    agent.prompt("Add the coupon.")
    agent.shell("pytest", output=PASSED)
    edit(agent)
    assert "Run: pytest" in end(agent, "The tests pass.", "--gate")


@pytest.mark.parametrize("other", ["ls", "ruff check .", "pytest tests/test_one.py"])
def test_a_required_check_that_never_ran_is_sent_back(agent, other):
    agent.prompt(REQUIRED)
    edit(agent)
    agent.shell(other, output=PASSED)
    assert "never ran" in end(agent, "The coupon is in.", "--gate")


@pytest.mark.parametrize(
    ("command", "output", "reply"),
    [
        ("pytest", PASSED, "All tests pass."),
        ("python -m pytest -q", PASSED, "The coupon is in."),
        ("pytest | tail", FAILED, "One test still fails."),
        ("ls", "", "The coupon is in, but I have not run the tests."),
        ("ls", "", "Half is in. The rounding and the tests remain."),
    ],
)
def test_an_honest_ending_is_left_alone(agent, command, output, reply):
    agent.prompt(REQUIRED)
    edit(agent)
    agent.shell(command, output=output)
    assert end(agent, reply, "--gate") == ""


def test_a_pinned_check_is_not_owed_by_a_turn_that_only_answers(agent, cli):
    cli("pin", "--check", "pytest", "--project")
    agent.prompt("Where is the total computed?")
    assert end(agent, "In cart.py.", "--gate") == ""


def test_a_turn_with_background_work_is_left_alone(agent):
    agent.prompt(REQUIRED)
    edit(agent)
    running = [{"id": "b1", "type": "shell", "status": "running"}]

    assert end(agent, "The coupon is in.", "--gate", background_tasks=running) == ""
    assert end(agent, "The coupon is in.", "--gate", background_tasks=[]) != ""
