"""An endless, seeded coding session, in no agent's format."""

from collections.abc import Iterator

from benchmarks.wording import Wording
from sessions.testing.story import Act


def acts(wording: Wording) -> Iterator[Act]:
    chance = wording.random.random
    while True:
        yield Act("prompt", wording.prompt())
        for _ in range(wording.size(8)):
            if chance() < 0.3:
                yield Act("reply", wording.prose(wording.size(14)))
            yield _call(wording)
        reply = wording.prose(wording.size(60))
        if chance() < 0.2:
            reply += " All tests pass."
        yield Act("reply", reply)
        if chance() < 0.04:
            yield Act("compaction", wording.prose(600))


def _call(wording: Wording) -> Act:
    roll = wording.random.random()
    if roll < 0.25:
        return Act("read", wording.path(), wording.code(wording.size(60)))
    if roll < 0.5:
        return Act(
            "edit",
            wording.path(),
            wording.code(wording.size(10)),
            old=wording.code(wording.size(4)),
        )
    if roll < 0.6:
        passed = wording.size(40)
        failed = int(roll < 0.52)
        ending = f"{passed} passed in 1.2s"
        if failed:
            ending = f"1 failed, {ending}"
        return Act(
            "command", "python -m pytest -q 2>&1 | tail -20", f"{wording.code(6)}\n{ending}", failed
        )
    command = f"grep -rn '{wording.word()}' {wording.path()} | head -40 && git status --short"
    return Act("command", command, wording.code(wording.size(14)))
