"""What has left the work tree: commits, pushes and pull requests."""

from sessions.handoff.chain import Chain
from sessions.handoff.content import PacketItem, PacketSection, Worth, entry, fading
from sessions.handoff.markdown import code
from sessions.model.text import one_line
from sessions.progress.commits import LoggedCommit

_COMMITS_SHOWN = 12
_REQUESTS_SHOWN = 5


def commits(chain: Chain) -> PacketSection:
    """Newest first."""
    requests: list[PacketItem] = []
    made: list[PacketItem] = []
    pushes: list[PacketItem] = []
    for leg in chain.legs:
        published = leg.published
        for request in sorted(published.pull_requests, key=lambda request: -request.step):
            text = f"Pull request {request.url}: {request.state}"
            requests.append(entry(text, 0, step=request.step, session=leg.label))
        for push in published.pushes[-1:]:
            is_behind = made or any(commit.step > push.step for commit in published.commits)
            remark = "the log shows no push of the commits after it" if is_behind else ""
            text = f"Last push: {code(push.command)}"
            pushes.append(entry(text, 0, remark=remark, step=push.step, session=leg.label))
        for commit in reversed(published.commits):
            made.append(entry(_line(commit), 0, step=commit.step, session=leg.label))
    entries = [
        *_ranked(requests[:_REQUESTS_SHOWN], Worth.BEARINGS + 3, 14),
        *_ranked(made[:_COMMITS_SHOWN], Worth.BEARINGS + 2, 8),
        *_ranked(pushes[:1], Worth.USEFUL + 12, 0),
    ]
    return PacketSection("commits", "Commits and pull requests, newest first", entries)


def _line(commit: LoggedCommit) -> str:
    branch = f" on {code(commit.branch)}" if commit.branch else ""
    name = f"Commit {commit.hash[:10]}".rstrip()
    return f"{name}{branch}: {one_line(commit.subject, 120)}"


def _ranked(items: list[PacketItem], worth: float, fall: float) -> list[PacketItem]:
    for item, own_worth in fading(items, worth, fall):
        item.pieces[0].worth = own_worth
    return items
