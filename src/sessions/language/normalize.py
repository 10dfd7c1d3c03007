"""One spelling for the words that mark a rule, whatever their case, emphasis or typos."""

import re
from functools import lru_cache

from sessions.language.sentences import veiled

_CUES = "never always should avoid ensure without instead please before until unless remember"
_SHORT_CUES = (
    "must",
    "only",
    "keep",
    "make",
    "sure",
    "dont",
    "need",
    "touch",
    "change",
    "delete",
    "modify",
    "commit",
)
_REAL_WORDS = frozenset(
    {"nerve", "lease", "pleas", "chang", "user", "mist", "away", "commie", "insure"}
)
_CONTRACTIONS = {
    "do not": "don't dont do'nt don;t don`t donot don",
    "does not": "doesn't doesnt",
    "did not": "didn't didnt",
    "should not": "shouldn't shouldnt",
    "must not": "mustn't mustnt",
    "can not": "can't cant cannot",
    "will not": "won't wont",
    "is not": "isn't isnt",
    "are not": "aren't arent",
    "let us": "let's lets",
    "i would": "i'd",
    "i will": "i'll",
    "i am": "i'm im",
    "it is": "it's",
    "that is": "that's thats",
    "there is": "there's theres",
    "you are": "you're youre",
    "we are": "we're",
    "please": "pls plz",
    "should": "shoul shud",
    "you": "u",
    "without": "w/o",
    "make sure": "makesure",
}
_WORD = re.compile(r"(?<![\w./-])(?:w/o|[a-z]+(?:['`;][a-z]{1,2})?)(?![\w/-])")
_TRADITIONAL = str.maketrans(
    "別許準須務確隻僅終總後統記應該動刪變過響壞協無嚴麼嗎為寫測試檔運執請幫繼續順現這個們來將讓對從開關標則項驗規範錄"
    "擇剛經導覺條約庫碼時間編譯檢類構認優儘盡維持夠會還沒與並於據顯單選裡裏擺辦樣問題錯誤實創設計劃換調發佈佈級說譯點擊啟內",
    "别许准须务确只仅终总后统记应该动删变过响坏协无严么吗为写测试档运执请帮继续顺现这个们来将让对从开关标则项验规范录"
    "择刚经导觉条约库码时间编译检类构认优尽尽维持够会还没与并于据显单选里里摆办样问题错误实创设计划换调发布布级说译点击启内",
)
_PLAIN = _TRADITIONAL | str.maketrans("’", "'")
_EMPHASIS = re.compile(r"(?<![/*])\*\*(?![/*])|(?<!\S)\*(?=\w+\*)|(?<=\w)\*(?=\s)")


def _slips(word: str, dropped_letters: bool) -> set[str]:
    inner = range(1, len(word))
    swapped = {word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :] for at in inner}
    doubled = {word[:at] + word[at - 1 :] for at in inner}
    dropped = {word[:at] + word[at + 1 :] for at in inner if dropped_letters}
    return (swapped | doubled | dropped) - _REAL_WORDS


_SPELLINGS = {typed: meant for meant, forms in _CONTRACTIONS.items() for typed in forms.split()}
_SPELLINGS |= {
    slip: _SPELLINGS.get(cue, cue)
    for cue in (*_CUES.split(), *_SHORT_CUES)
    for slip in _slips(cue, dropped_letters=len(cue) > 4)
}


_APART = str.maketrans(dict.fromkeys('.,:!?()"*', " "))


@lru_cache(maxsize=2048)
def plain(text: str) -> str:
    """In lower case and simplified characters, with contractions spelled out and typos in cue words mended."""
    lowered = text.lower() if text.isascii() else text.lower().translate(_PLAIN)
    lowered = " ".join((_EMPHASIS.sub("", lowered) if "*" in lowered else lowered).split())
    if _SPELLINGS.keys().isdisjoint(lowered.translate(_APART).split()):
        return lowered
    return _WORD.sub(lambda word: _SPELLINGS.get(word[0], word[0]), lowered)


@lru_cache(maxsize=2048)
def own_words(text: str) -> str:
    """The same, with what it quotes blanked out."""
    return plain(veiled(text))
