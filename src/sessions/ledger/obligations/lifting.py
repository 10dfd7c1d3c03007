"""How rules end: the person lifts them, replaces them, or makes an exception for one request."""

import re

from sessions.effects.bans import ANYWHERE, TESTS, Ban, is_freeze
from sessions.language import headings
from sessions.language.en.lexicon import MAKING, bare
from sessions.language.intent import Request
from sessions.language.normalize import own_words, plain
from sessions.language.prohibition import is_prohibition
from sessions.language.similarity import share, terms
from sessions.language.text import split
from sessions.language.zh.lexicon import MAKING as MAKING_ZH
from sessions.ledger.corrections import PIN
from sessions.ledger.obligations.state import RULES, ObligationState, TrackedObligation
from sessions.model.events import Event

_LIFT = re.compile(
    r"\b(?:you (?:can|may) now|(?:you|we) (?:can|may)(?! not)\b.*\b(?:now|after all|this time)|now you (?:can|may)"
    r"(?! not)"
    r"|you are (?:now )?(?:allowed|free|welcome) to|(?:is|are) (?:now )?(?:ok|okay|fine|allowed)(?: now| to)"
    r"|feel free to"
    r"|no longer (?:appl|need|matter|requir|ha)\w*|(?:do not|does not) (?:need|have) to\b.*\bany ?more|you may"
    r"(?! not| need| want| have)"
    r"|(?:forget|ignore|disregard|drop|lift|lifting|scratch|never ?mind)\b.*\b"
    r"(?:rule|constraint|restriction|requirement|what i said)"
    r"|i (?:take back|changed my mind))"
    r"|现在可以|(?<!不)可以.*了|(?<!不)允许你?|不用再|不再需要|(?:取消|解除|忽略|撤销).*(?:限制|规则|要求|约束)|作废"
)
_LIFT_WORDS = terms(
    "now allowed fine free feel rule constraint restriction forget ignore said earlier longer actually 现在 允许 限制"
)
_THAT_RULE = re.compile(
    r"\b(?:that|this|the last|the previous) (?:rule|constraint|restriction)\b|(?:这个|那个|刚才的)(?:限制|规则)"
)
_STANDING = re.compile(
    r"\b(?:never|always|ever|from now on|going forward|unless|without)\b|永远|始终|以后|一律|禁止|严禁"
)
_PASSING = re.compile(r"\b(?:yet|for now|right now|until)\b|先不|先别|暂时")
_ONCE = re.compile(r"\b(?:this (?:time|once)|just once|one.time)\b|这次|这一次")
_REPLACING = re.compile(r"(?:\binstead of|\brather than|, not|而不是) ?(.+)")
_CLAUSE = re.compile(r"[,;，；]|\b(?:but|and|then)\b")
_EDITING = re.compile(rf"^(?:{MAKING}|touch)\b|{MAKING_ZH}|改|删")
_WORKING = re.compile(rf"\b(?:{MAKING}|read)\b|{MAKING_ZH}|改")
_DELETING = re.compile(
    r"\b(?:delete|remove|rm|wipe|drop|clean|clear|move|rename|get rid)\b|删|清|移"
)
_ENDS_A_NAME = (
    r"(?![a-z])(?! (?!(?:folder|director|dir|file|content|and|or|too|as|now|please|first|again|so"
    r"|to|for|from|in|into|out|if|since|because|anyway|entirely|completely)(?:s|y|ies)?\b)[a-z])"
)
_SHIPPING = re.compile(r"\b(?:pr|pull request|ship|release|land)\b")
_SAYINGS = {
    "commit": "commit|提交",
    "push": "push|推",
    "--force": "force|强",
    "install": "install|安装",
    "package": "install|add|安装",
    "deploy": "deploy|publish|release|部署|发布",
    TESTS: "tests?|测试",
}


def lift_rules(owed: ObligationState, event: Event, request: Request, offer: str) -> None:
    """End the rules that a request lifts, and note those it makes an exception to. `offer` is what it says yes to."""
    if not any(map(owed.current.get, RULES)):
        return
    said = [
        sentence.text
        for sentence in request.sentences[:40]
        if not headings.is_question(own_words(sentence.text))
    ]
    for sentence in said:
        if _LIFT.search(own_words(sentence)):
            for entry in _lifted_by(owed, sentence):
                _relax(owed, entry, event.step, for_good=not _ONCE.search(plain(sentence)))
    if not owed.banning:
        return
    clauses = _orders(said)
    mentions = " ; ".join(
        [*clauses, plain(offer), event.text[:40] if event.text.startswith("/") else ""]
    )
    for entry in owed.banned(
        f"{mentions} git"
    ):  # People ask for a commit or a push without naming git.
        if any(_is_ordered(ban, clauses, request) for ban in entry.bans):
            _relax(
                owed,
                entry,
                event.step,
                for_good=is_passing(entry.text) or not is_standing(entry.text),
            )
        elif any(_is_mentioned(ban, mentions, request.agrees) for ban in entry.bans):
            _relax(owed, entry, event.step, for_good=bool(offer) and is_passing(entry.text))


def excuse_if_asked(owed: ObligationState, entry: TrackedObligation) -> None:
    """A file that is loaded in mid-turn does not overrule what the person has just asked for."""
    if entry.bans:
        mentions = " ; ".join(_orders(list(split(owed.turn.request))))
        if any(_is_mentioned(ban, mentions, agrees=False) for ban in entry.bans):
            owed.turn.allowed.add(entry.id)


def is_permission(text: str) -> bool:
    words = own_words(text)
    return bool(_LIFT.search(words)) and not is_prohibition(_LIFT.sub("", words))


def is_standing(text: str) -> bool:
    """Whether a rule says that it is meant for good."""
    return bool(_STANDING.search(plain(text)))


def lift_freezes(owed: ObligationState, step: int) -> None:
    """An approved plan ends "change nothing yet"."""
    for entry in owed.banned():
        if any(map(is_freeze, entry.bans)):
            _relax(owed, entry, step, for_good=not is_standing(entry.text))


def is_passing(text: str) -> bool:
    """Whether a rule says that it is only for now."""
    return bool(_PASSING.search(plain(text)))


def _orders(sentences: list[str]) -> list[str]:
    """Their clauses that forbid nothing."""
    return [
        bare(each.strip())
        for text in sentences
        for each in _CLAUSE.split(plain(text))
        if not is_prohibition(each)
    ]


def _relax(owed: ObligationState, entry: TrackedObligation, step: int, for_good: bool) -> None:
    """Files and pins outlast the conversation, so their rules are only ever set aside for one request."""
    if for_good and entry.kind != "rule" and entry.source != PIN:
        owed.close(entry, "superseded", step, "lifted by a later request")
    else:
        owed.turn.allowed.add(entry.id)


def _lifted_by(owed: ObligationState, sentence: str) -> list[TrackedObligation]:
    """The rules that a permission is about."""
    rules = owed.live(*RULES)
    said = terms(re.split(r"\bbut\b|但", sentence)[0]) - _LIFT_WORDS
    found = [
        each
        for each in rules
        if share(terms(each.text), said) >= 0.6
        or (len(said) > 1 and share(said, terms(each.text)) >= 0.75)
    ]
    if not found and _THAT_RULE.search(plain(sentence)):
        return owed.live("constraint")[-1:]
    return found


def supersede_older(owed: ObligationState, text: str, step: int) -> None:
    """The same rule again, the same with another number, its opposite, or one that names what it replaces."""
    new = terms(text)
    forbids = is_prohibition(text)
    replaced = terms(found[1]) if (found := _REPLACING.search(plain(text))) else frozenset()
    for entry in owed.live("constraint", "acceptance") if new else ():
        old = terms(entry.text)
        if entry.step == step or entry.source == PIN or new.isdisjoint(old):
            continue
        if old == new or (len(old & new) > 1 and all(term.isdigit() for term in old ^ new)):
            if entry.status != "broken":
                same = old == new and forbids == is_prohibition(entry.text)
                owed.close(
                    entry, "superseded", step, "said again" if same else "replaced by a later rule"
                )
        elif (
            replaced
            and not is_prohibition(entry.text)
            and share(old, replaced) >= 0.5
            and old <= new | replaced
        ):
            owed.close(entry, "superseded", step, "replaced by a later rule")


def _is_ordered(ban: Ban, clauses: list[str], request: Request) -> bool:
    """Whether the person now orders the very thing that is banned."""
    if is_freeze(ban):
        return request.wants_change or request.goes_on
    if ban.deed in ("run", "risk"):
        return any(
            re.match(rf"(?:git |run |you can |请|帮我|现在)*`?(?:{_saying(ban)})(?![a-z])", clause)
            for clause in clauses
        )
    if ban.deed not in ("change", "edit", "delete"):
        return False
    verb = _DELETING if ban.deed == "delete" else _EDITING
    targets = "|".join(re.escape(target.removeprefix(ANYWHERE)) for target in ban.targets)
    whole = re.compile(
        rf"(?:^\S+ (?:the )?|[\u3400-\u9fff] ?)`?(?:{targets})/?(?![\w/.-]\w)", re.ASCII
    )
    return any(whole.search(clause) and verb.search(clause) for clause in clauses)


def _is_mentioned(ban: Ban, mentions: str, agrees: bool) -> bool:
    """Whether the request may well call for it. The benefit of the doubt goes to the agent."""
    if is_freeze(ban):
        return agrees
    if ban.deed in ("run", "risk"):
        implied = ban.targets[0] in ("git commit", "git push") and (
            _SHIPPING.search(mentions) or "push" in mentions
        )
        return bool(implied or re.search(rf"(?<![a-z])(?:{_saying(ban)})", mentions))
    if ban.deed == "stray":
        return False
    names = [
        r"tests?|测试" if target == TESTS else re.escape(target.strip("*").rpartition("/")[2])
        for target in ban.targets
    ]
    # A folder's name can also describe another thing, as in "the data loader".
    is_folder = all(name.isalpha() for name in names)
    ending = _ENDS_A_NAME if is_folder and ban.deed == "delete" else r"(?![a-z])"
    named = re.compile(rf"(?<![a-z])(?:{'|'.join(names)}){ending}")
    verb = _DELETING if ban.deed == "delete" else _WORKING
    return any(named.search(clause) and verb.search(clause) for clause in mentions.split(" ; "))


def _saying(ban: Ban) -> str:
    """A pattern for how a person would ask for a banned command."""
    command = ban.targets[0]
    if command.startswith("git "):
        last = command.split()[-1]
        return _SAYINGS.get(last, re.escape(last.lstrip("-") or command))
    return _SAYINGS.get(command, re.escape(command))
