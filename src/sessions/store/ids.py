"""Session ids, as short as they can be printed."""

from os.path import commonprefix

from sessions.store.database import Database

_TELLING_CHARS = 6


def short_id(history: Database, whole: str) -> str:
    """The shortest prefix that names this session, long enough to stay unique for a while."""
    [neighbours] = history.rows(
        """SELECT (SELECT max(id) FROM sessions WHERE id < ?1),
        (SELECT min(id) FROM sessions WHERE id > ?1)""",
        whole,
    )
    # Its subagents' ids extend its own, and do not count.
    if neighbours[1] and neighbours[1].startswith(whole):
        following = history.value(
            "SELECT min(id) FROM sessions WHERE id > ? || char(1114111)", whole
        )
        neighbours = (neighbours[0], following)
    shared = max((_shared(whole, other) for other in neighbours if other), default=0)
    label = whole.partition("_")[0]  # Such as "session" in "session_4d3d…", which tells nothing.
    start = len(label) + 1 if label.isalpha() else 0
    return whole[: max(shared + 1, start + _TELLING_CHARS)]


def _shared(one: str, other: str) -> int:
    return len(commonprefix([one, other]))  # noqa: RUF071 - They are ids, not paths.
