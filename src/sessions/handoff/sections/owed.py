"""What is owed: the goal, the request, rules, todos and skills, in the words of their sources."""

import re

from sessions.handoff.chain import Chain
from sessions.handoff.content import PacketItem, Piece, Section, Worth, entry, fading
from sessions.handoff.markdown import code
from sessions.handoff.quoting import Quoter, gist
from sessions.language.similarity import is_prohibition
from sessions.model.events import Kind, Status
from sessions.model.ledger import Obligation
from sessions.model.text import folder_name, one_line

_ORDER_BONUS = 8
_OPENING_CHARS = 240


def standing(chain: Chain) -> list[Obligation]:
    """The person's rules that bind now. A criterion that is met binds while its goal is open: it can reopen."""
    goal = chain.ledger.goal
    since = goal.step if goal and goal.in_force else chain.last.step + 1
    typed = (each for each in chain.ledger.obligations if each.kind in ("constraint", "acceptance"))
    return [
        each for each in typed if each.in_force or (each.status == "met" and each.step >= since)
    ]


def ended(chain: Chain) -> list[Obligation]:
    """Rules that were lifted, met or struck, and not given again."""
    binding = [each.text for each in standing(chain)]
    return [
        each
        for each in chain.ever("constraint", "acceptance")
        if not any(each.text in text for text in binding)
    ]


def open_todos(chain: Chain) -> list[Obligation]:
    """One that the person asked for and the agent listed counts once."""
    return list({gist(todo.text) or todo.text: todo for todo in chain.owed("todo")}.values())


def quoter(chain: Chain) -> Quoter:
    return Quoter([each.text for each in standing(chain)], [each.text for each in ended(chain)])


def goal(chain: Chain, words: Quoter) -> Section:
    entries = []
    if (current := chain.ledger.goal) and current.in_force:
        step, label = chain.place(current)
        answered = not (chain.ledger.request or chain.owed("todo", "acceptance"))
        remark = "the agent has answered, and nothing of it is known to be open" * answered
        entries.append(PacketItem(_order(current.text, words), remark, step=step, session=label))
    return Section("goal", "Goal", [each for each in entries if each.pieces])


def request(chain: Chain, words: Quoter) -> Section:
    ledger = chain.ledger
    entries = (
        [entry(f"Phase: {one_line(ledger.phase, 160)}", Worth.BEARINGS)] if ledger.phase else []
    )
    if pieces := _order(ledger.request, words):
        entries.append(PacketItem(pieces, "not finished"))
    if chain.last.note:
        entries.append(entry(chain.last.note, Worth.VITAL, "the person's note on this handoff"))
    if ledger.goal and ledger.goal.in_force:
        plans = [each for each in chain.last.events(Kind.PLAN) if each.step >= ledger.goal.step]
        for plan in [each for each in plans if each.status is Status.OK][-1:]:
            lines = fading(plan.text.strip().splitlines(keepends=True), Worth.USEFUL - 5, 0.2)
            entries.append(
                PacketItem(
                    [Piece(*line) for line in lines], "the plan that was approved", step=plan.step
                )
            )
    return Section("request", "Phase and request in flight", entries)


def rules(chain: Chain) -> Section:
    """Rules that the person gave in one breath stay together, since one may lean on the other."""
    prompts = {(event.step, leg.label): event.text for leg in chain.legs for event in leg.words}
    entries: list[PacketItem] = []
    binding = standing(chain)
    for rule in binding:
        if any(
            rule.text in other.text != rule.text and rule.status == other.status
            for other in binding
        ):
            continue
        new = _quote(
            chain, rule, Worth.RULE + 1 / (1 + len(rule.text))
        )  # If not all fit, short ones save the most.
        last = entries[-1] if entries else None
        if last and (last.step, last.session, last.remark) == (new.step, new.session, new.remark):
            pair = rf"{re.escape(last.pieces[-1].text)}(\W{{0,8}}){re.escape(rule.text)}"
            if joint := re.search(pair, prompts.get((new.step or 0, new.session), "")):
                last.pieces[-1].text += joint[1]
                last.pieces += new.pieces
                continue
        entries.append(new)
    return Section(
        "rules",
        "Constraints and acceptance criteria",
        entries,
        "The person's own words. They bind you.",
    )


def todos(chain: Chain) -> Section:
    entries = [
        _quote(chain, todo, worth)
        for todo, worth in fading(open_todos(chain), Worth.BEARINGS + 5, 1)
    ]
    return Section("todos", "Open todos", entries)


def skills(chain: Chain, loaded: tuple[str, ...]) -> Section:
    """Skills with their rules, then the rules of files. `loaded` names the files that the reader loads by itself."""
    entries = []
    remaining = [rule for rule in chain.owed("rule") if folder_name(rule.source) not in loaded]
    for skill in chain.owed("skill"):
        where = (
            f": read {code(skill.source, 400)}"
            if skill.source and skill.source != skill.text
            else ""
        )
        entries.append(entry(f"Skill {skill.text}{where}", Worth.BEARINGS + 5))
        own = [rule for rule in remaining if rule.source in (skill.source, skill.text)]
        # The skill can be read again, so under a tight budget most of its rules yield to the person's words.
        weightiest = sorted(
            own, key=lambda rule: (rule.status != "broken", not is_prohibition(rule.text))
        )
        worths = {
            rule.id: max(worth, Worth.DETAIL + 10)
            for rule, worth in fading(weightiest, Worth.BEARINGS + 2, 6)
        }
        entries += [entry(rule.text, worths[rule.id], _state(rule)) for rule in own]
        remaining = [rule for rule in remaining if rule not in own]
    for rule, worth in fading(remaining, Worth.USEFUL - 5, 0.5):
        remark = "; ".join(filter(None, (one_line(folder_name(rule.source), 60), _state(rule))))
        entries.append(entry(rule.text, Worth.RULE if rule.status == "broken" else worth, remark))
    return Section("skills", "Skills and file rules in force", entries)


def _order(text: str, words: Quoter) -> list[Piece]:
    """The start of an order is vital. The rest competes with the person's other words, at an advantage."""
    pieces = words.pieces(text, _ORDER_BONUS)
    taken = 0
    for piece in pieces:
        if piece.worth and (not taken or taken + len(piece.text) <= _OPENING_CHARS):
            piece.worth = Worth.BEARINGS if taken else Worth.VITAL
        taken += len(piece.text) if piece.worth else 0
    return pieces


def _quote(chain: Chain, obligation: Obligation, worth: float) -> PacketItem:
    step, label = chain.place(obligation)
    pinned = obligation.source == "pin"
    remark = "; ".join(filter(None, ("pinned" * pinned, _state(obligation))))
    return entry(obligation.text, worth, remark, step=None if pinned else step, session=label)


def _state(obligation: Obligation) -> str:
    if obligation.status == "open":
        return "in progress" if obligation.in_progress else ""
    word = "BROKEN" if obligation.status == "broken" else obligation.status
    return f"{word} at step {obligation.decided_at}" if obligation.decided_at else word
