"""What binds the next agent: the person's rules, the open todos, and the skills in force."""

import re
from collections.abc import Container

from sessions.handoff.chain import Chain
from sessions.handoff.content import PacketItem, PacketSection, Piece, Worth, entry, fading, remarks
from sessions.handoff.markdown import code
from sessions.handoff.quoting import Quoter, gist
from sessions.handoff.sections.doubt import doubt_about
from sessions.ledger.corrections import PIN
from sessions.model.events import Kind
from sessions.model.foreign_packet import RULES, TODOS
from sessions.model.ledger import Obligation
from sessions.model.text import folder_name, one_line

_RULES_LEAD = "The person's own words. They bind you."
_TYPED = ("constraint", "acceptance")
_SKILL_CHARS = 6000


def open_goal(chain: Chain) -> Obligation | None:
    goal = chain.ledger.goal
    return goal if goal and goal.in_force else None


def standing(chain: Chain) -> list[Obligation]:
    """The person's rules that bind now. A met criterion may reopen while its goal is open."""
    goal = open_goal(chain)
    return [
        rule
        for rule in chain.ledger.obligations
        if rule.kind in _TYPED
        and (rule.in_force or (goal and rule.status == "met" and rule.step >= goal.step))
    ]


def ended(chain: Chain) -> list[Obligation]:
    """Rules that were lifted, met or struck, and not given again."""
    binding = "\0".join(rule.text for rule in standing(chain))
    return [rule for rule in chain.ever(*_TYPED) if rule.text not in binding]


def open_todos(chain: Chain) -> list[Obligation]:
    """The open todos. One that the person asked for and the agent listed counts once."""
    return list({gist(todo.text) or todo.text: todo for todo in chain.owed("todo")}.values())


def sure_todos(chain: Chain) -> list[Obligation]:
    return [todo for todo in open_todos(chain) if not doubt_about(chain, todo)]


def quoter(chain: Chain) -> Quoter:
    over = ended(chain)
    return Quoter(
        standing=[rule.text for rule in standing(chain)],
        ended=[rule.text for rule in over],
        lifted=[rule.text for rule in over if _was_lifted(rule)],
    )


def rules(chain: Chain) -> PacketSection:
    sure = [rule for rule in standing(chain) if not doubt_about(chain, rule)]
    return PacketSection("rules", RULES, _rules(chain, sure), _RULES_LEAD)


def doubtful(chain: Chain) -> PacketSection:
    """What the ledger holds open, though it may well be over."""
    entries = _rules(chain, [rule for rule in standing(chain) if doubt_about(chain, rule)])
    todos = [todo for todo in open_todos(chain) if doubt_about(chain, todo)]
    for todo, worth in fading(todos, Worth.USEFUL + 14, 1):
        item = _quote(chain, todo, worth)
        item.remark = doubt_about(chain, todo)
        entries.append(item)
    lead = (
        "Not orders. These are wishes from earlier tasks, and steps that may be done by now. "
        "Follow those that still fit."
    )
    return PacketSection("doubtful", "May still apply", entries, lead)


def todos(chain: Chain) -> PacketSection:
    ranked = fading(sure_todos(chain), Worth.BEARINGS + 5, 1)
    return PacketSection("todos", TODOS, [_quote(chain, todo, worth) for todo, worth in ranked])


def skills(chain: Chain, loaded: tuple[str, ...], listed: Container[str] = ()) -> PacketSection:
    """Skills and rule files, each whole or by its path. A line alone could mean anything.

    `loaded` names the files that the reader loads by itself. Those in `listed` are told elsewhere.
    """
    entries = []
    for skill in chain.owed("skill"):
        entries += _skill(chain, skill)
    for rule in chain.owed("rule"):
        name = folder_name(rule.source)
        if rule.status == "broken":
            remark = remarks(f"in {one_line(name, 60)}", _state(rule))
            entries.append(entry(rule.text, Worth.RULE, remark=remark))
        elif rule.text == name and name not in loaded and name not in listed:
            entries.append(entry(f"Rules: read {code(rule.source, 400)}", Worth.BEARINGS + 4))
    return PacketSection("skills", "Skills and file rules in force", entries)


def _rules(chain: Chain, binding: list[Obligation]) -> list[PacketItem]:
    entries: list[PacketItem] = []
    for rule in binding:
        if any(_is_part_of(rule, other) for other in binding):
            continue
        # If not all of them fit, the short ones save the most.
        item = _quote(chain, rule, Worth.RULE + 1 / (1 + len(rule.text)))
        if not (entries and _join(entries[-1], item, chain, rule)):
            entries.append(item)
    return entries


def _skill(chain: Chain, skill: Obligation) -> list[PacketItem]:
    """A skill by its path. Where the log gives none, by its text."""
    if skill.source not in ("", skill.text, f"skill {skill.text}"):
        return [entry(f"Skill {skill.text}: read {code(skill.source, 400)}", Worth.BEARINGS + 5)]
    step, label = chain.place(skill)
    leg = next(leg for leg in chain.legs if leg.label == label)
    text = "".join(event.text for event in leg.at([step]) if event.kind is Kind.SKILL)
    where = f": `sessions show {leg.ref} --steps {step}` prints it" if text.strip() else ""
    named = entry(f"Skill {skill.text}{where}", Worth.BEARINGS + 5)
    if not 0 < len(text.strip()) <= _SKILL_CHARS:
        return [named]
    # Whole or not at all: instructions that break off midway would mislead.
    return [named, PacketItem(pieces=[Piece(text.strip(), Worth.USEFUL + 8)], speaker="Its text")]


def _was_lifted(rule: Obligation) -> bool:
    """A rule that merely lapsed with its task may still be the person's wish."""
    return rule.status == "dismissed" or rule.reason.startswith(("lifted", "replaced"))


def _is_part_of(rule: Obligation, other: Obligation) -> bool:
    return rule.text != other.text and rule.text in other.text and rule.status == other.status


def _join(last: PacketItem, item: PacketItem, chain: Chain, rule: Obligation) -> bool:
    """Rules that the person gave in one breath stay together, since one may lean on the other."""
    if (last.step, last.session, last.remark) != (item.step, item.session, item.remark):
        return False
    prompt = chain.prompt_of(rule)
    pair = rf"{re.escape(last.pieces[-1].text)}(\W{{0,8}}){re.escape(rule.text)}"
    joint = re.search(pair, prompt.text) if prompt else None
    if not joint:
        return False
    last.pieces[-1].text += joint[1]
    last.pieces += item.pieces
    return True


def _quote(chain: Chain, obligation: Obligation, worth: float) -> PacketItem:
    if obligation.source == PIN:
        return entry(obligation.text, worth, remark=remarks("pinned", _state(obligation)))
    step, label = chain.place(obligation)
    return entry(obligation.text, worth, remark=_state(obligation), step=step, session=label)


def _state(obligation: Obligation) -> str:
    if obligation.status == "open":
        return "in progress" if obligation.in_progress else ""
    word = "BROKEN" if obligation.status == "broken" else obligation.status
    return f"{word} at step {obligation.decided_at}" if obligation.decided_at else word
