"""Random histories with one commit for each step, where `git blame` knows the answer."""

import os
import random
import re

import pytest

from tests.blame.support import Author

SEEDS = int(os.environ.get("SESSIONS_SEEDS", "4"))
REPEATED = ["", "", "}", "    return None"]


def changed(lines, chance, tag, repeats):
    lines = list(lines)
    for hunk in range(chance.randint(1, 3)):
        start = chance.randint(0, len(lines))
        new = [f"value_{tag}_{hunk}_{number} = 1" for number in range(chance.randint(0, 4))]
        if new and repeats:
            new.insert(chance.randint(0, len(new)), chance.choice(REPEATED))
        lines[start : start + chance.randint(0, 2)] = new
    return [f"# head {tag}", *lines] if len(lines) < 3 else lines


def play(project, seed, hooks, repeats):
    chance = random.Random(seed)
    lines = [f"original_{number} = 0" for number in range(12)]
    project.commit({"app.py": "\n".join(lines) + "\n"}, "None None")
    agents = [Author(project, name, hooks=hooks) for name in ("s1", "s2")]
    for tag in range(25):
        lines = changed(lines, chance, tag, repeats)
        text = "\n".join(lines) + "\n"
        agent = chance.choice(agents)
        way = chance.choice(["person", "patch", "patch", "shell" if hooks else "patch"])
        if way == "person":
            project.commit({"app.py": text}, "None None")
            continue
        if way == "patch":
            agent.patch("app.py", text)
        else:
            with agent.running("python3 generate.py"):
                project.write({"app.py": text})
        project.commit(message=f"{agent.id} {agent.session.steps}")


def both_answers(project, cli):
    porcelain = project.git("blame", "--line-porcelain", "app.py")
    ours = [f"{row['id']} {row['step']}" for row in cli("blame", "app.py", "--json").json]
    return ours, re.findall(r"^summary (.*)", porcelain, re.MULTILINE)


@pytest.mark.parametrize("hooks", [True, False])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_line_is_blamed_as_git_blames_it(project, cli, seed, hooks):
    play(project, seed, hooks, repeats=False)
    ours, gits = both_answers(project, cli)
    assert ours == gits


@pytest.mark.parametrize("hooks", [True, False])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_repeated_lines_do_not_lead_the_others_astray(project, cli, seed, hooks):
    play(project, seed, hooks, repeats=True)
    ours, gits = both_answers(project, cli)
    lines = project.read("app.py").splitlines()
    differing = [line for line, our, git in zip(lines, ours, gits, strict=True) if our != git]
    assert set(differing) <= set(REPEATED)
