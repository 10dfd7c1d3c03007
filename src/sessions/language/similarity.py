"""The words that carry a text's meaning, so that a paraphrase of it can be recognised."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Literal

from sessions.language.normalize import plain
from sessions.language.sentences import HAN
from sessions.language.zh.lexicon import FORBIDDING

Fate = Literal["kept", "dropped", "unknown"]
Form = Literal[
    "rule", "task", "gist"
]  # A rule or a task must lie in one passage; a gist may be spread over all.

_FUNCTION_WORDS = """
a about after again all also always am an and any anything are as at avoid be because been before being both but by can
could did do does done each either ensure even ever every for from get go had has have here how i if in instead into is
it its just keep let like make may me means more must my need needs never no nor not now of ok okay on once one only or
other our out over own please rather really same shall should so some still such sure than that the their them then
there these they thing things this those to too under until up us use used using very want wants was way we were what
when where which while who will with without would yes yet you your
"""
_EMPTY = frozenset(_FUNCTION_WORDS.split())
_EMPTY_ZH = re.compile(
    "不要|不能|不得|不用|不需要|禁止|必须|务必|确保|一定|需要|应该|可以|一下|这个|那个|使用|帮我"
    "|[的了请别都也就是在把和与要我你们吧]"
)
# Each line is one meaning. Its first word stands for the rest.
_SYNONYMS = """
change modify edit alter touch update adjust unchanged untouched unmodified intact alone 修改 改动 更改 改变 变更 更新
改 delete remove erase wipe rm deletion removal 删除 删掉 移除 删
add create write introduce implement new 添加 新增 增加 创建 编写 引入 实现
folder directory dir 目录 文件夹 资料夹
file 文件 档案
test spec 测试
pass green succeed 通过
document doc documentation 文档
dependency dep package library 依赖
run execute 运行 执行
commit 提交
push 推送
branch 分支
signature 签名
function method 函数
api interface 接口
comment 注释
log logging 日志
config configuration setting 配置
database db 数据库
compatible compatibility compat 兼容
chinese 中文
english 英文
reply respond answer response 回复 回答
fix repair 修复
code 代码 程式码
"""
_TOKEN = re.compile(r"[a-z0-9_]+(?:[./-]+[a-z0-9_]+)*/?|[\u3400-\u9fff]+")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ations?|ing|ie[sd]|ed|es|ly|(?<!s)s|e|y)$")
_EXACT = re.compile(r"[\d_./]")
_PASSAGE_END = re.compile(r"\n|(?<=[.!?])\s|[。！？]")
_RESTRAINT = re.compile(
    r"\b(?:no|not|never|without|avoid\w*|forbid\w*|prohibit\w*|ban\w*|only|keep\w*|kept|preserv\w+|retain\w*|remains?"
    r"|stays?|leave|left|unchanged|untouched|intact|frozen|stable|protected|off.limits|instead|rather|stop\w*"
    r"|refrain)\b"
    r"|不|别|勿|禁|避免|保持|保留|只|无需"
)
_PROHIBITION = re.compile(
    r"\b(?:no|not|never|without|avoid|stop|refrain|alone|off.limits)\b"
    rf"|{FORBIDDING}|不[用需]|避免"
)
_DUTY = re.compile(
    r"\b(?:must|should|always|needs?|ha(?:s|ve) to|requir\w+|want\w*|ask\w*|said|prefer\w*|before|done|rules?|use"
    r"|constraints?|criteri\w+|ensure|sure)\b|必须|要|需|应"
)
_PASSAGES_TRIED = 12
_MERE_MENTION = (
    0.25  # Taken off a passage that has some of a rule's words, but does not put them as a duty.
)
_KEPT_SHARE = 0.6
_DOUBTFUL_SHARE = 0.45
_GIST_ALLOWANCE = 0.2  # A summary puts a goal in its own words more freely than it does a rule.


def _stem(word: str) -> str:
    stem = _SUFFIX.sub("", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem


_MEANINGS = {
    _stem(word): _stem(line.split()[0])
    for line in _SYNONYMS.strip().splitlines()
    for word in line.split()
}
_KNOWN_ZH = re.compile(f"({'|'.join(sorted(filter(HAN.match, _MEANINGS), key=len, reverse=True))})")
_VAGUE = frozenset(
    _MEANINGS[_stem(word)] for word in ("change", "add", "folder", "file", "run", "code")
)


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """Stems, names and numbers; for Chinese, known words and pairs of characters."""
    return frozenset(term for token in _TOKEN.findall(plain(text)) for term in _terms_of(token))


@lru_cache(maxsize=32_768)
def _terms_of(token: str) -> tuple[str, ...]:
    if HAN.match(token):
        found: list[str] = []
        for part in _KNOWN_ZH.split(token):
            runs = _EMPTY_ZH.split(part)
            pairs = [run[at : at + 2] for run in runs for at in range(len(run) - 1)]
            found += [_MEANINGS[part]] if part in _MEANINGS else pairs
        return tuple(found)
    if _EXACT.search(token):
        return (
            token.rstrip("/").rpartition("/")[2],
        )  # A summary may give a longer or a shorter path.
    stems = (_stem(word) for word in token.split("-") if word not in _EMPTY and len(word) > 1)
    return tuple(_MEANINGS.get(stem, stem) for stem in stems)


def share(wanted: frozenset[str], present: Iterable[str]) -> float:
    """How much of `wanted` is there, from 0 to 1. Names and numbers weigh most."""
    total = sum(map(_weight, wanted))
    return sum(map(_weight, wanted.intersection(present))) / total if total else 0


@lru_cache(maxsize=8192)
def _weight(term: str) -> float:
    return 0.5 if term in _VAGUE else 2 if _EXACT.search(term) else 1


@lru_cache(maxsize=4096)
def is_prohibition(text: str) -> bool:
    return bool(_PROHIBITION.search(plain(text)))


@lru_cache(maxsize=4096)
def squeezed(text: str) -> str:
    """For finding a quotation whatever its wrapping, emphasis and case."""
    return re.sub(r"[\s>*`]+", "", text).rstrip(".。!！").lower()


def _fit(text: str, passage: str, form: Form) -> float:
    """The same words may report that a thing was done, and not that it is to be done or avoided."""
    fit = share(terms(text), terms(passage))
    words = plain(passage)
    if form == "task" or _RESTRAINT.search(words):
        return fit
    return 0 if is_prohibition(text) else fit if _DUTY.search(words) else fit - _MERE_MENTION


class Context:
    """Texts that a model can see, to be asked whether they convey something."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)
        self._text = "\n".join(self._texts)
        self._squeezed = "".join(map(squeezed, self._texts))
        self._passages: list[str] = []
        self._places: defaultdict[str, list[int]] | None = None

    def quotes(self, text: str) -> bool:
        return squeezed(text) in self._squeezed

    def conveys(self, text: str, form: Form = "rule") -> Fate:
        if self.quotes(text):
            return "kept"
        wanted = terms(text)
        places = self._index()
        best = share(wanted, [term for term in wanted if term in places])
        if form == "gist":
            best += _GIST_ALLOWANCE
        elif best >= _DOUBTFUL_SHARE:
            counts = Counter(place for term in wanted for place in places.get(term, ()))
            best = max(
                _fit(text, self._passages[place], form)
                for place, _ in counts.most_common(_PASSAGES_TRIED)
            )
        if best >= _KEPT_SHARE:
            return "kept"
        return (
            "unknown"
            if best >= _DOUBTFUL_SHARE or not wanted or self._in_another_language(text)
            else "dropped"
        )

    def _in_another_language(self, text: str) -> bool:
        """A translation cannot be told from a loss, unless a name in the text is missing altogether."""
        if not self._text or bool(HAN.search(text)) == self._in_chinese:
            return False
        chinese = HAN.search(text)
        names = (
            each
            for each in _TOKEN.findall(plain(text))
            if each.isascii() and (chinese or _EXACT.search(each))
        )
        return all(term in self._index() for name in names for term in _terms_of(name))

    @cached_property
    def _in_chinese(self) -> bool:
        return len(HAN.findall(self._text)) * 10 > len(self._text)

    def _index(self) -> defaultdict[str, list[int]]:
        if self._places is None:
            self._places = defaultdict(list)
            self._passages = [
                passage for passage in _PASSAGE_END.split(self._text) if passage.strip()
            ]
            for place, passage in enumerate(self._passages):
                for term in terms(passage):
                    self._places[term].append(place)
        return self._places
