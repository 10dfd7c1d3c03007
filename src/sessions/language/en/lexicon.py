"""Pieces of patterns that the readers of rules and requests share. They match text from `spelling.plain`."""

import re
from functools import cache, lru_cache

compiled = cache(re.compile)  # For patterns that a short session may never need.


def any_of(words: str) -> str:
    """A pattern for any of the words in `words`, where "_" stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


MAKING = any_of(
    """add adjust apply build bump change clean configure convert create debug delete deploy design document draft drop
    edit enable disable extend extract finish fix generate handle implement improve integrate introduce make migrate
    modify move optimi[sz]e polish port produce refactor remove rename replace resolve restructure revert rework rewrite
    save set simplify split support switch translate update upgrade wire write address"""
)
ORDERING = any_of(
    """accept allow analy[sz]e answer ask assume audit base be branch consider consult call check cite commit compare
    confirm continue copy cover define describe do emit ensure explain explore export fail fetch find focus follow
    format get give go have help hold ignore import include indent inspect install investigate keep launch leave let
    limit lint list log look maintain mark match mention merge minimi[sz]e mock name note open output pass pause pin
    plan prefer prepare preserve print proceed publish pull push put raise read rebase record reply report rerun
    research respect request respond restart retry return reuse review run search send show skip sort spawn start stay
    stick stop store suggest summari[sz]e take talk tell test throw touch treat try use validate verify wait work
    wrap adopt aim align annotate attach batch cache catch choose clarify comment delegate derive display escalate
    expose flag ground group hide inject iterate justify label load organi[sz]e parse patch pick place present
    prioriti[sz]e reference reject rely render reproduce require route sanitize scope separate sign squash stage
    stream structure surface think track warn"""
)
VERB = f"(?:{MAKING}|{ORDERING})"
CREATING = any_of(
    "add build create fix implement remove delete update change move rename replace generate"
)
MAKING_ZH = any_of(
    """添加 增加 新增 加上 加一 加个 实现 实作 修复 修正 修改 改成 改为 改一 创建 新建 建立 编写 写 删除 删掉 移除 去掉
    重构 优化 更新 升级 迁移 部署 生成 完成 开发 替换 调整 整理 清理 支持 设计 翻译 解决 补充 做一 做个 搭建 拆分"""
)
CHECK = any_of(
    r"tests? specs? suite build builds lint\w* ci checks? typecheck\w* coverage pipeline xx+"
)
PASSING = any_of(
    r"pass(?:es|ing|ed)? green succeeds? clean(?:ly)? compiles? works? working exits?_0"
)
FINISHING = any_of(
    r"finish\w* done complet\w+ consider\w* declar\w+ claim\w* call\w* say\w* report\w* hand\w+"
)

_FILLERS = any_of(
    """please and but also just so ok okay y yes yeah yep sure now then oh ah well btw again still actually alright
    great good cool nice thanks hey hmm+ ugh wait or plus however otherwise finally simply really absolutely definitely
    kindly seriously omg omfg ffs wtf dude next(?!_time) first lastly additionally importantly obviously of_course
    as_always as_usual"""
)
_FRAMES = any_of(
    """let_us (?:can|could|would|will)_(?:you|we) i_(?:want|need|would_like|expect)_you_to go_ahead_and try_to
    remember_(?:to|that) be_careful_to make_it_so(?:_that)?_(?:we|you) i_(?:said|told_you)(?:_to)?"""
)
_LABELS = any_of(
    "important note nb critical warning reminder remember caution ps p\\.s\\. one_more_thing"
)
_OPENING = re.compile(rf"(?:[\W_]|(?:{_FILLERS}|{_FRAMES})\b(?!-)|{_LABELS}\s*[:,!-])*")


_VERBS = frozenset(re.findall(r"[a-z]+", " ".join(VERB.replace("[sz]", each) for each in "sz")))
_FIRST_WORD = re.compile(
    r"(?:git |\w+(?<!p)(?<!\bre)ly (?:and )?)*(?<![a-z])([a-z]+)\b"
    r"(?![./'-]\w| (?:is|are|was|were|has|does|should|must|needs|will)\b)"
)


@lru_cache(maxsize=1024)
def opens_with_verb(order: str) -> bool:
    """Whether words from `bare` are in the imperative. In "test is failing", the first word is a noun."""
    first = _FIRST_WORD.match(order)
    return bool(first and first[1] in _VERBS)


@lru_cache(maxsize=1024)
def bare(words: str) -> str:
    """From the first word that matters: "ok, can you please run it" becomes "run it"."""
    opening = _OPENING.match(words)
    return words[opening.end() :] if opening else words
