"""A live agent that is getting no checkpoints is noticed."""

from sessions.rewind.coverage import uncovered
from tests.checkpoints.support import Agent, Project
from tests.running.support import codex_open


def test_a_live_agent_whose_steps_no_hook_sees_is_named(project, home):
    agent = Agent(project)
    agent.shell("touch a")
    agent.shell("ls")
    with codex_open(home, "s1"):
        assert uncovered(agent.history, "codex") == []
        agent.hooks = False
        agent.shell("touch b")
        [reason] = uncovered(agent.history, "codex")

    assert "step 4 of session s1" in reason
    assert uncovered(agent.history, "codex") == []


def test_a_live_agent_in_the_home_folder_is_named_before_its_first_step(home):
    agent = Agent(Project(home), hooks=False)
    with codex_open(home, "s1"):
        assert "home folder" in uncovered(agent.history, "codex")[0]
