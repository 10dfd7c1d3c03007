"""Whether the person's reply to a stopped step lets it go ahead."""

import re

from sessions.language.normalize import plain

GO_AHEAD = "go ahead"  # The words that the guard suggests, for a language that is not read here.

_OPENING_CHARS = 200
_FIRST_SENTENCE = re.compile(r".*?(?:[.!?](?= |$)|[。！？]|$)")
# They hold a negation, and yet agree.
_IDIOMS = re.compile(
    r"""\b(?: no[ ](?:problem|worries) | why[ ]not | (?:do[ ]not|never)[ ](?:mind|care|worry)
      | do[ ]not[ ]need[ ](?:it|them|that) | no[ ]longer[ ]need\w* | keep[ ]going )\b
    | 没问题 | 没关系 | 没事 | 不用管 | 不需要了""",
    re.VERBOSE,
)
_REFUSING = re.compile(
    r"""\b(?: no | nope | not | never | cannot | leave | keep | skip | stop | wait | instead
      | except | without | hold[ ](?:on|off) | cancel | nein | nicht | non | pas | нет | не )\b
    | 不 | 别 | 勿 | 保留 | 留着 | 算了 | 等等 | 跳过 | いいえ | ないで | 아니""",
    re.VERBOSE,
)
_AGREEING = re.compile(
    r"""^\W*(?: y | yes | yeah | yep | yup | sure | approved? | confirm(?:ed)? | allow(?:ed)?
      | absolutely | of[ ]course | ja | oui | sí | sim | да )\b
    | \b(?: go[ ]ahead | go[ ]for[ ]it | proceed | anyway | i[ ](?:approve|allow|confirm|insist)
      | my[ ](?:permission|approval|go.ahead) | override | (?:just|only)[ ]this[ ]once )\b
    # As in "do it" and "you can delete it", which point back at the step.
    | (?: ^ | [,;:][ ] | \b(?:please|just|can|may|ok|okay|fine|then|to)[ ] )
      (?: do | run | delete | remove | push | commit | edit | change | overwrite | install | read )
      [ ](?: it | that | them | so )\b (?! [ ](?: later | tomorrow | myself | when | if ))
    | ^\W*(?: 是的? | 对 | 可以 | 同意 | 允许 | 确认 | 确定 | 批准 | はい | 네 )
      (?: \W | $ | 的 | 了 | 吧 | 删 | 执行 )
    | (?: 删 | 删除 | 删掉 | 删了 | 改 | 推 | 提交 | 执行 | 做 )吧""",
    re.VERBOSE,
)
# Before a new request, these are only a way to begin.
_AGREEING_ALONE = re.compile(
    r"""(?:\W*(?: ok | okay | fine | alright | all[ ]right | go | sounds[ ]good
      | (?:that|it)[ ]is[ ](?:fine|ok|okay) | you[ ](?:can|may) | please(?:[ ]do)? | thanks
      | 好的?吧? | 行吧? | 嗯+ | 👍 ))+\W*""",
    re.VERBOSE,
)
_ONLY_POLITE = re.compile(r"(?:\W*(?:please|thanks))+\W*")


def is_go_ahead(reply: str) -> bool:
    """What follows the first sentence that agrees is another matter, and may hold new rules."""
    words = plain(reply[:_OPENING_CHARS]).strip()
    if _AGREEING_ALONE.fullmatch(words):
        return not _ONLY_POLITE.fullmatch(words)
    for sentence in _FIRST_SENTENCE.findall(words)[:3]:
        if is_question(sentence) or _REFUSING.search(_IDIOMS.sub("", sentence)):
            return False
        if _AGREEING.search(sentence.strip()):
            return True
    return False


def is_question(reply: str) -> bool:
    """Someone who asks back has not decided yet."""
    return reply.rstrip().endswith(("?", "？"))
