"""What a prompt does to the work in hand: carries it on, adds to it, or replaces it."""

import re
from typing import Literal, NamedTuple

from sessions.language import headings, rule_score
from sessions.language.en.lexicon import MAKING, MAKING_ZH, VERB, any_of, bare
from sessions.language.en.rule_cues import CERTAIN
from sessions.language.normalize import own_words
from sessions.language.sentences import Sentence, sentences
from sessions.language.similarity import terms

Intent = Literal["assent", "remark", "chore", "addition", "task", "switch"]

_GIST_CHARS = 400
_OPENING_SENTENCES = 20
_TASK_TERMS = 3
_TWEAK_TERMS = 7  # A shorter order about "it" or "that" adjusts the work in hand.
_ASSENT = re.compile(
    r"\W*(?:"
    + any_of(
        """y yes yeah yep yup ok okay sure please go go_on go_ahead go_for_it do_it do_that do_so continue carry_on
        keep_going proceed resume lgtm sounds_good looks_good approved agreed next try_again retry let_us_go
        let_us_do_it"""
    )
    + r"\b\W*|(?:好的?|可以|行|是的?|对|嗯|请?继续|接着|开始|确认|同意|没问题|执行)吧?\W*)+"
)
_ADDITION = re.compile(
    r"\W*(?:(?:ok|okay|yes|oh|great|good|thanks|please)\W+)*"
    + any_of(
        """also and plus btw continue carry_on keep_going proceed resume while_you one_more additionally but no wait
        (?:can|could)_(?:you|we)_also"""
    )
    + r"\b|\W*(?:好的?\W*)?(?:请?继续|顺便|另外|还有|还要|同时|对了|再|但是|可是|不对)"
)
_SWITCH = re.compile(
    r"\b(?:forget|scrap|abandon|drop|cancel|never ?mind|scratch|stop working on) (?:about )?"
    r"(?:(?:all )?(?:that|this|it|everything)(?: for now)?\s*(?:[,.;:!—-]|$|and\b)"
    r"|(?:the|that|this|my) (?:\S+ ){0,3}(?:task|plan|feature|work|request|idea|refactor\w*|migration)\b)"
    r"|\b(?:new|different|unrelated) (?:task|goal|plan|topic)\s*[:,.—-]|\bchange of plans?\b|\bstart over\b"
    r"|算了|先不[做管]|不用?做了|换个(?:任务|方向|需求)|新的?任务|放弃"
)
_NOT_FORGETTING = re.compile(r"\b(?:not|never) (?:forget|drop|cancel|abandon)|不要放弃")
_CHORE = re.compile(
    r"(?:git )?(?:commit|push|pull|merge|rebase|stage|amend|squash|run|rerun|show|tell|explain|list|print|open)\b"
    r"|(?:create|make|open|update|draft) (?:a |an |the |new |draft )*(?:pr|pull request|commit|branch)\b"
    r"|(?:请|帮我)*(?:提交|推送|运行|跑|解释|告诉)"
)
_TASK = re.compile(
    any_of(
        rf"""{MAKING} investigate review research analy[sz]e audit plan explore look_(?:into|at) figure_out work_on
        help_(?:me|to) find (?:take|have)_a_look focus_on start propose brainstorm put new_feature feature bug task goal
        (?:i|we)_(?:want|need|would_like|should(?!_have)) your_(?:task|job|goal)"""
    )
    + rf"\b|(?:现在|接下来|然后|请你?|你|先|[给帮]我)*(?:{MAKING_ZH}|把|将|分析|排查|调研|审查)"
    r"|.*帮我|.{0,8}(?:我想|我要|我需要)"
)
_CHANGE = re.compile(
    rf"(?:^|[,;] |\b(?:and|then|now) )(?:{MAKING}|start|begin|execute|do|try)\b|{MAKING_ZH}|改"
)
_ORDER = re.compile(rf"{VERB}\b|(?:请|帮我|先|再|然后)*(?:{MAKING_ZH}|把|将|运行|检查)")
_POINTING = re.compile(
    r"^(?:\S+ ){1,5}(?:it|them|that|those|these|this(?! \w)|the (?:rest|same|first|last))\b|它|这个|那个"
)
_PASTED = re.compile(
    r"[A-Z]{3,} .*[a-z]|\w+ (?:error|failed|succeeded)\b"
)  # Pasted SQL, or a tool's report.
_COMMAND = re.compile(r"[/$][\w:-]+(?:\s+|$)")


class Request(NamedTuple):
    intent: Intent
    gist: str  # The sentences that say what is wanted.
    sentences: list[Sentence]
    agrees: bool  # It opens with a yes.
    orders: list[str]  # Its sentences that are no questions, in plain spelling.

    @property
    def wants_change(self) -> bool:
        return any(
            _CHANGE.search(order) and rule_score.score(order) < CERTAIN for order in self.orders
        )


def read_request(text: str) -> Request:
    command = _COMMAND.match(text)
    body = text[command.end() :] if command else text
    parsed = sentences(body)
    spoken = [
        (at, own_words(each.text))
        for at, each in enumerate(parsed[:_OPENING_SENTENCES])
        if each.item != "heading"
    ]
    opening = spoken[0][1] if spoken else own_words(body[:80])
    orders = [
        (at, bare(_after_assent(words))) for at, words in spoken if not headings.is_question(words)
    ]
    tasks = (at for at, order in orders if _TASK.match(order) and not is_chore(order))
    first = next((at for at in tasks if not _PASTED.match(parsed[at].text)), None)
    points_back = first is not None and bool(_POINTING.search(own_words(parsed[first].text)))
    needs_lead_in = points_back and sum(len(each.text) for each in parsed[:first]) < _GIST_CHARS / 2
    gist = (not command and _gist(parsed[0 if needs_lead_in else first :])) or text.strip()[
        :_GIST_CHARS
    ]
    asks_for_work = first is not None or (command and not is_chore(text[1:]))
    intent: Intent
    if any(_SWITCH.search(words) and not _NOT_FORGETTING.search(words) for _, words in spoken[:2]):
        intent = "switch"
    elif len(spoken) < 2 and _ASSENT.fullmatch(opening):
        intent = "assent"
    elif _ADDITION.match(opening) or (points_back and len(terms(gist)) < _TWEAK_TERMS):
        intent = "addition"
    elif asks_for_work and len(terms(gist)) >= _TASK_TERMS:
        intent = "task"
    elif command or any(is_chore(order) for _, order in orders):
        intent = "chore"
    else:
        intent = "remark"
    return Request(
        intent, gist, parsed, bool(_ASSENT.match(opening)), [order for _, order in orders]
    )


def is_chore(order: str) -> bool:
    return bool(_CHORE.match(order))


def is_order(sentence: str) -> bool:
    return bool(_ORDER.match(bare(own_words(sentence))))


def _after_assent(words: str) -> str:
    assent = _ASSENT.match(words)
    return words[assent.end() :] if assent else words


def _gist(parsed: list[Sentence]) -> str:
    """Sentences from the first on, while they fit. Rules are obligations of their own."""
    chosen: list[str] = []
    for sentence in parsed[:_OPENING_SENTENCES]:
        if chosen and sum(map(len, chosen)) + len(sentence.text) > _GIST_CHARS:
            break
        if chosen and (
            rule_score.score(own_words(sentence.text)) >= CERTAIN
            or headings.LABEL.match(own_words(sentence.text))
        ):
            break
        if chosen and sentence.item == "heading" and not chosen[-1].endswith((":", "：")):
            break
        chosen.append(sentence.text)
    return " ".join(chosen)
