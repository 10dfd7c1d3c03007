import pytest

from sessions.model.events import Event, Kind, Status
from sessions.progress.commits import published_by
from tests.handoff.support import ran

URL = "https://github.com/acme/shop/pull/7"
HERE_DOCUMENT = "git commit -q -m \"$(cat <<'EOF'\nRound down\n\nWhy.\nEOF\n)\""


def commits(*events):
    return [(commit.hash, commit.subject) for commit in published_by(events).commits]


@pytest.mark.parametrize(
    ("command", "output", "found"),
    [
        ("git commit -m x", "[main 1a2b3c4] Round down\n 1 file changed", "1a2b3c4"),
        ("git commit -m x", "[main (根提交) 1a2b3c4] Round down", "1a2b3c4"),
        ("git -C api commit -m x", "[detached HEAD 1a2b3c4] Round down", "1a2b3c4"),
        ("git cherry-pick 9f9f9f9", "[main 1a2b3c4] Round down", "1a2b3c4"),
        ("git commit -qm 'Round down' && git log --oneline", "1a2b3c4 Round down", "1a2b3c4"),
        ("git commit -am 'Round down' | tail -1", " 1 file changed", ""),
        (HERE_DOCUMENT, "", ""),
    ],
)
def test_a_commit_is_found(command, output, found):
    assert commits(ran(command, output)) == [(found, "Round down")]


@pytest.mark.parametrize(
    "event",
    [
        ran("git commit -m x", "nothing to commit", 1),
        ran("git commit -m x | tail -1", "husky - pre-commit script failed"),
        ran("git commit --dry-run -m x"),
        ran("cat commit.log", "[main 1a2b3c4] Round down"),
        Event("", Kind.COMMAND, "git commit -m x", status=Status.REFUSED),
    ],
)
def test_no_commit_is_invented(event):
    assert not commits(event)


def test_an_amended_commit_replaces_the_last_on_its_branch():
    assert commits(
        ran("git commit -m a", "[fix 1111111] First"),
        ran("git commit -m b", "[main 2222222] Other"),
        ran("git commit --amend", "[fix 3333333] First, better"),
    ) == [("2222222", "Other"), ("3333333", "First, better")]


def test_only_a_push_that_went_through_counts():
    events = [ran("git push 2>&1 | tail -3", " ! [rejected] main"), ran("git push origin fix")]

    assert [push.command for push in published_by(events).pushes] == ["git push origin fix"]


@pytest.mark.parametrize(
    ("events", "states"),
    [
        ([ran("gh pr create --fill", URL)], ["opened"]),
        ([ran("gh pr create --fill", URL), ran("gh pr merge 7 --squash")], ["merged"]),
        ([ran("gh pr create --fill", URL), ran("gh pr merge 8")], ["opened"]),
        ([ran("gh pr create", f"a pull request already exists:\n{URL}", 1)], ["updated"]),
        ([Event("", Kind.TOOL, name="mcp__hub__create_pull_request", output=URL)], ["opened"]),
        ([ran("gh pr view 7", URL), ran("git push", f"{URL[:-1]}new/fix")], []),
    ],
)
def test_pull_requests(events, states):
    found = published_by(events).pull_requests

    assert [(request.url, request.state) for request in found] == [(URL, state) for state in states]
