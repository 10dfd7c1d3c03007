"""What binds the next agent: the person's rules, the open todos, and the skills in force."""

import re

from sessions.handoff.chain import Chain
from sessions.handoff.content import PacketItem, Piece, Section, Worth, entry, fading, remarks
from sessions.handoff.markdown import code
from sessions.handoff.passages import by_paragraph
from sessions.handoff.quoting import Quoter, gist
from sessions.language.sentences import sentences
from sessions.language.similarity import is_prohibition
from sessions.ledger.corrections import PIN
from sessions.model.events import Kind
from sessions.model.ledger import Obligation
from sessions.model.text import folder_name, one_line

_TYPED = ("constraint", "acceptance")
_CONTEXT_CHARS = 400
_SKILL_CHARS = 8000


def open_goal(chain: Chain) -> Obligation | None:
    goal = chain.ledger.goal
    return goal if goal and goal.in_force else None


def standing(chain: Chain) -> list[Obligation]:
    """The person's rules that bind now. A criterion that is met may reopen while its goal is open."""
    goal = open_goal(chain)
    return [
        rule
        for rule in chain.ledger.obligations
        if rule.kind in _TYPED
        and (rule.in_force or (goal and rule.status == "met" and rule.step >= goal.step))
    ]


def ended(chain: Chain) -> list[Obligation]:
    """Rules that were lifted, met or struck, and not given again."""
    binding = [rule.text for rule in standing(chain)]
    return [rule for rule in chain.ever(*_TYPED) if not any(rule.text in text for text in binding)]


def open_todos(chain: Chain) -> list[Obligation]:
    """One that the person asked for and the agent listed counts once."""
    return list({gist(todo.text) or todo.text: todo for todo in chain.owed("todo")}.values())


def quoter(chain: Chain) -> Quoter:
    over = ended(chain)
    return Quoter(
        standing=[rule.text for rule in standing(chain)],
        ended=[rule.text for rule in over],
        lifted=[rule.text for rule in over if _was_lifted(rule)],
    )


def rules(chain: Chain) -> Section:
    entries: list[PacketItem] = []
    binding = standing(chain)
    for rule in binding:
        if any(_is_part_of(rule, other) for other in binding):
            continue
        # If not all of them fit, the short ones save the most.
        item = _quote(chain, rule, Worth.RULE + 1 / (1 + len(rule.text)))
        if not (entries and _join(entries[-1], item, chain, rule)):
            entries.append(item)
    lead = "The person's own words. They bind you."
    return Section("rules", "Constraints and acceptance criteria", entries, lead)


def todos(chain: Chain) -> Section:
    ranked = fading(open_todos(chain), Worth.BEARINGS + 5, 1)
    return Section("todos", "Open todos", [_quote(chain, todo, worth) for todo, worth in ranked])


def skills(chain: Chain, loaded: tuple[str, ...]) -> Section:
    """Skills by their paths, and what they and the rule files forbid.

    `loaded` names the files that the reader loads by itself.
    """
    entries = []
    contexts = _Contexts(chain)
    for skill in chain.owed("skill"):
        entries += _skill(skill, contexts)
    unread = [
        rule
        for rule in chain.owed("rule")
        if rule.source != "plan" and folder_name(rule.source) not in loaded
    ]
    in_skills = {skill.source for skill in chain.owed("skill")}
    weighty = [rule for rule in unread if rule.status == "broken" or is_prohibition(rule.text)]
    weighty.sort(key=lambda rule: rule.source not in in_skills)
    quoted = set()
    for rule, worth in fading(weighty, Worth.USEFUL + 4, 2):
        text, heading = contexts.around(rule)
        if text not in quoted:
            quoted.add(text)
            source = one_line(folder_name(rule.source), 60)
            remark = remarks(f"{source}, under “{heading}”" if heading else source, _state(rule))
            worth = Worth.RULE if rule.status == "broken" else worth
            entries.append(entry(text, worth, remark=remark))
    return Section("skills", "Skills and file rules in force", entries)


class _Contexts:
    """Finds the line and the heading that a file's rule stands in. Alone, it could mean anything."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._bodies: dict[tuple[int, str], str] = {}
        self._headings: dict[str, dict[str, str]] = {}

    def around(self, rule: Obligation) -> tuple[str, str]:
        body = self.body(rule)
        start = body.find(rule.text)
        if start < 0:
            return rule.text, ""
        before = body[:start].rpartition("\n")[2]
        after = body[start + len(rule.text) :].partition("\n")[0]
        line = f"{before}{rule.text}{after}".strip().lstrip("-*• ")
        if body not in self._headings:
            self._headings[body] = {part.text: part.heading for part in sentences(body)}
        headings = (heading for text, heading in self._headings[body].items() if rule.text in text)
        heading = one_line(next(headings, ""), 80)
        return (line if len(line) <= _CONTEXT_CHARS else rule.text), heading

    def body(self, rule: Obligation) -> str:
        """The text of the skill or file, as the log shows it."""
        step, label = place = self._chain.place(rule)
        if place not in self._bodies:
            leg = next(leg for leg in self._chain.legs if leg.label == label)
            self._bodies[place] = "".join(
                event.text if event.kind in (Kind.SKILL, Kind.INSTRUCTIONS) else event.output
                for event in leg.at([step])
            )
        return self._bodies[place]


def _skill(skill: Obligation, contexts: _Contexts) -> list[PacketItem]:
    """A skill by its path. Where the log gives none, by its text."""
    if skill.source not in ("", skill.text, f"skill {skill.text}"):
        return [entry(f"Skill {skill.text}: read {code(skill.source, 400)}", Worth.BEARINGS + 5)]
    body = by_paragraph(contexts.body(skill).strip()[:_SKILL_CHARS])
    pieces = [Piece(part.text, worth) for part, worth in fading(body, Worth.USEFUL + 14, 4)]
    named = entry(f"Skill {skill.text}", Worth.BEARINGS + 5)
    return [named, PacketItem(pieces=pieces, speaker="Its text")] if pieces else [named]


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
