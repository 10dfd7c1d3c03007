"""What led to the goal. A remark such as "merged" says nothing without the task before it."""

from sessions.handoff.chain import Chain
from sessions.handoff.content import PacketItem, PacketSection
from sessions.handoff.quoting import Quoter
from sessions.handoff.sections import owed
from sessions.handoff.sections.conversation import reply_pieces
from sessions.handoff.sections.task import ACCEPTS, approved_plan, whole_words
from sessions.language.intent import read_request
from sessions.model.ledger import Obligation

_DISTANCE = 4_000
_SELF_CONTAINED_BYTES = 160  # A shorter goal is likely to lean on the task before it.
_TELLING_BYTES = 40


def background(chain: Chain, quoter: Quoter) -> PacketSection:
    current = owed.open_goal(chain)
    tasks = _leading_up(chain, current)
    entries: list[PacketItem] = []
    for task in tasks:
        step, label = chain.place(task)
        pieces = quoter.prompt(whole_words(chain, task), _DISTANCE)
        if pieces:
            entries.append(PacketItem(pieces=pieces, speaker="Person", step=step, session=label))
        if pieces and task.proposal:
            proposal = reply_pieces(task.proposal, _DISTANCE)
            entries.append(PacketItem(pieces=proposal, speaker=ACCEPTS))
    if tasks and current and not approved_plan(chain, current):
        entries += approved_plan(chain, tasks[0], _DISTANCE)
    title = "What led to this" if current else "The last task, and what led to it"
    lead = "Oldest first, for context. The last exchanges show how much of it is done."
    return PacketSection("background", title, entries, lead)


def _leading_up(chain: Chain, current: Obligation | None) -> list[Obligation]:
    """Oldest first: the last task that states its work, and what the latest one leans on."""
    tasks = [task for task in chain.ever("goal") if task.status != "dismissed"]
    latest = current or chain.ledger.goal
    if latest is None:
        return []
    known = [task.id for task in tasks]
    earlier = tasks[: known.index(latest.id)] if latest.id in known else tasks
    chosen = set() if current else {latest.id}
    is_long = len(whole_words(chain, latest).encode()) >= _SELF_CONTAINED_BYTES
    if earlier and not (is_long and _states_work(chain, latest)):
        stating = (task for task in reversed(earlier) if _states_work(chain, task))
        chosen.add(next(stating, earlier[0]).id)
        if latest.proposal or earlier[-1].proposal:
            chosen.add(earlier[-1].id)
    chosen.add(latest.part_of)
    return [task for task in tasks if task.id in chosen]


def _states_work(chain: Chain, task: Obligation) -> bool:
    words = whole_words(chain, task)
    if task.proposal or task.part_of or len(words.encode()) < _TELLING_BYTES:
        return False
    if len(words.encode()) >= _SELF_CONTAINED_BYTES:
        return True
    return words.startswith("/") or read_request(words).intent in ("order", "switch", "question")
