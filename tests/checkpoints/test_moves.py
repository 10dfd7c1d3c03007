"""A rewind never removes the only copy of what was moved from an unsaved place."""

import time

import pytest

from sessions.checkpoints import selection
from tests.checkpoints.support import Agent, actions, tree_of

PHOTOS = {f"uploads/{number}.jpg": f"photo {number}" for number in range(4)}


@pytest.fixture
def agent(project, home, monkeypatch):
    monkeypatch.setattr(selection, "NAMED_FOLDER_FILES", 3)
    monkeypatch.setattr(selection, "MENTIONED_FOLDER_FILES", 3)
    project.commit({".gitignore": "uploads/\n", "app.py": "1", "docs/plan.md": "plan"})
    project.write({**PHOTOS, "../Downloads/contract.pdf": "the only copy"})
    time.sleep(0.05)
    return Agent(project)


def contents_by_path(project):
    return {path: content for path, (content, _) in project.tree().items()}


def contents(home):
    return {content for content, _ in tree_of(home, skip=(".git", "sessions")).values()}


@pytest.mark.parametrize(
    "lines",
    [
        ["mv uploads media"],
        ["mv uploads docs/media"],
        ["mv ../Downloads/contract.pdf ."],
        ["mv ~/Downloads/* docs/"],
        ["mv ../Downloads/contract.pdf app.py"],
        ["mv ../Downloads/contract.pdf a.pdf", "mv a.pdf docs/b.pdf"],
        ["cp ../Downloads/contract.pdf .", "rm ../Downloads/contract.pdf"],
        ["cp -r uploads media && rm -r uploads"],
        ["find ../Downloads -type f -exec mv {} docs \\;"],
        ["python3 -c \"import os; os.rename('upl' + 'oads', 'media')\""],
    ],
    ids=" / ".join,
)
@pytest.mark.parametrize("way", ["before", "to"])
def test_what_was_moved_from_an_unsaved_place_stays(project, home, agent, cli, lines, way):
    saved = project.checkpoint()
    precious = contents(home) - {b"1"}
    for line in lines:
        agent.shell(line)
    agent.edit({"new.py": "unwanted"})

    done = cli("rewind", f"--{way}", 2 if way == "before" else saved.id, "--yes")

    assert precious <= contents(home)
    assert not (project / "new.py").exists()
    assert "only copy" in done.out


def test_an_archive_of_what_was_deleted_stays(project, agent):
    step = agent.shell("tar cf photos.tar uploads && rm -r uploads && echo done > log")
    assert actions(agent.rewind(step)) == {
        "photos.tar": "leave",
        "uploads/": "gone",
        "log": "remove",
    }


@pytest.mark.parametrize(
    "line",
    [
        "mv docs notes",
        "mv uploads/1.jpg docs/",
        "cp -p ../Downloads/contract.pdf .",
        "echo 2 > ../draft && mv ../draft app.py",
        "t=$(mktemp); sed s/1/2/ app.py > $t; mv $t app.py",
    ],
)
def test_a_move_whose_source_is_safe_is_taken_back(project, agent, line):
    before = contents_by_path(project)
    agent.rewind(agent.shell(line))
    assert contents_by_path(project) == before


def test_a_moved_file_stays_if_another_has_taken_its_place(project, agent):
    step = agent.shell("mv docs/plan.md old.md")
    project.write({"docs/plan.md": "the person's new plan"})
    assert actions(agent.rewind(step)) == {"docs/plan.md": "leave", "old.md": "leave"}


def test_an_archive_that_took_its_files_from_outside_stays(project, agent):
    step = agent.shell("tar cf papers.tar --remove-files ../Downloads/contract.pdf")
    assert actions(agent.plan_before(step))["papers.tar"] == "leave"


def test_a_copy_stays_if_a_step_that_is_kept_deleted_the_original(project, agent):
    step = agent.shell("cp ../Downloads/contract.pdf .")
    agent.shell("rm ../Downloads/contract.pdf")
    assert actions(agent.plan_only(step)) == {"contract.pdf": "leave"}
