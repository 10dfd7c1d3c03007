"""Turns a rule's words into bans: deeds that a step can be seen to do. Most rules yield none."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sessions.effects.bans import ANYTHING, ANYWHERE, CODE, TESTS, Ban, Deed, is_freeze
from sessions.language.en.lexicon import any_of
from sessions.language.mentions import PATH
from sessions.language.normalize import plain
from sessions.language.zh.lexicon import FORBIDDING

__all__ = ["ANYWHERE", "TESTS", "Ban", "bans_in", "is_freeze"]

_NOT_ZH = FORBIDDING
_NOT = (
    r"(?:\b(?:do not|never|(?:must|should|may|shall|are) not(?: allowed to)?|not to|let us not|avoid|stop|without"
    r"|refrain from|under no circumstances?(?: should you)?) (?:ever |even |try to |you |directly |manually )*"
    rf"|{_NOT_ZH}(?:再|去|直接|随意|随便|擅自|手动|自动|[给帮]我)* ?)"
)
_VERBS = {
    "delete": r"delet(?:e|ing)|remov(?:e|ing)|rm|wip(?:e|ing)|eras(?:e|ing)|删除|删掉|移除|清空|删",
    "change": r"touch(?:ing)?|mess(?:ing)? with|mak(?:e|ing) (?:any )?(?:changes|edits)(?: to| in)?|改动|动|碰",
    "edit": r"modify(?:ing)?|chang(?:e|ing)|(?:hand.)?edit(?:ing)?|alter(?:ing)?|updat(?:e|ing)"
    r"|(?:over|re)writ(?:e|ing)|修改|更改|改变|编辑|覆盖|改",
    "write": r"writ(?:e|ing)(?: to| into)?|implement(?:ing)?|fix(?:ing)?|写",
    "create": r"creat(?:e|ing)|add(?:ing)?|introduc(?:e|ing)|创建|新建|新增|添加|引入",
    "read": r"read(?:ing)?|open(?:ing)?|look(?:ing)? at|读取|查看",
    "run": r"run(?:ning)?|execut(?:e|ing)|运行|执行|跑",
    "use": r"us(?:e|ing)|call(?:ing)?|使用|用",
    "install": r"install(?:ing)?|安装",
    "deploy": r"deploy(?:ing)?|publish(?:ing)?|部署|发布",
    "force": r"force.?push(?:ing)?|强制推送|强推",
    "commit": r"(?:git )?commit(?:ting)?|提交",
    "push": r"(?:git )?push(?:ing)?|推送",
    "amend": r"amend(?:ing)?",
    "rebase": r"rebas(?:e|ing)",
    "stash": r"stash(?:ing)?",
    "rename": r"renam(?:e|ing)|mov(?:e|ing)|重命名|移动",
}
_GIT = {
    "force": "push --force",
    "commit": "commit",
    "push": "push",
    "amend": "commit --amend",
    "rebase": "rebase",
    "stash": "stash",
}
_ANY_VERB = rf"(?:{'|'.join(_VERBS.values())})(?![a-z])"
_VERB = re.compile(
    "|".join(rf"(?P<{name}>(?:{pattern})(?![a-z]))" for name, pattern in _VERBS.items())
)
_OR = r"(?:,? (?:or|and|nor) |, | ?[/、，] ?| ?(?:或者?|和|以及|与) ?)"
_FOLDER = r"(?:folders?|director(?:y|ies)|dirs?\b|目录|文件夹|资料夹)"
_NOUN = rf"(?: ?(?:{_FOLDER}|files?|文件|档案))"
_FORBIDDING = re.compile(rf"{_NOT}(?P<verbs>{_ANY_VERB}(?:{_OR}{_ANY_VERB})*) ?(?=(?P<object>.*))")
# A rule that names its target first, or has no verb of its own. By the deed that it forbids.
_PROTECTING = {
    "change": re.compile(
        r"\b(?:leave|keep) (.+?) (?:exactly )?(?:alone|untouched|unchanged|intact|as.is|as (?:it is|they are))(.*)"
        r"|^(.+?) (?:(?:is|are) (?:off.limits|read.only|frozen)"
        r"|(?:must|should) (?:stay|remain) (?:unchanged|untouched|the same)"
        r"|(?:must|should|may) (?:not|never) (?:change|be (?:changed|modified|edited|touched)))(.*)"
        r"|^nothing (.+?) (?:may|should|can|is to) (?:change|be (?:changed|modified|edited|touched))(.*)"
        r"|\b(?:stay (?:out of|away from)|hands off|no (?:changes|edits) (?:to|in)) (.+)"
        rf"|^(.+?) ?[都也]?{_NOT_ZH}(?:修改|改动|改|动|碰)\W*$|保持 ?(.+?) ?不变"
        rf"|{_NOT_ZH}[对把] ?(.+?) ?(?:做|进行)?(?:任何)?(?:修改|改动|改了|改掉)"
    ),
    "delete": re.compile(
        r"^(.+?) (?:must|should|may) (?:not|never) be (?:deleted|removed)(.*)"
        rf"|^(?:please )?(?:keep|preserve|请?保留) ?((?:the )?`?{PATH}`?{_NOUN}?)\W*$"
        rf"|^(.+?) ?[都也]?{_NOT_ZH}删[除掉]?\W*$|{_NOT_ZH}把 ?(.+?) ?给?删"
    ),
}
_CONFINING = re.compile(
    r"(?:\bonly (?:touch|modify|change|edit|write to|work (?:in|on|inside|within)|make changes (?:in|to))"
    r"|\b(?:touch|modify|change|edit|work) only|\bstay (?:within|inside|in)"
    r"|\b(?:limit|restrict|confine|keep) (?:\w+ )?(?:changes|edits|yourself) (?:to|inside|within|in)"
    r"|\b(?:changes|edits) (?:\w+ ){1,2}(?:limited|confined|restricted) to"
    r"|[只仅](?:能|允许|准|许|可以)?(?:修改|改动|改|动|编辑)) ?(?P<object>.+)"
)
_OUTSIDE = re.compile(
    r"(?:any\w* |other |files? |code )*(?:outside(?: of)?|except(?: for)?|other than|but) (.+)|(.+?) ?[以之]外.*"
)
_PREFERRING = re.compile(
    r"\buse `?[\w-]+`?,? (?:not|never|instead of|rather than) (?P<object>.+)|^no (?P<none>[`\w.-]+(?:\(\))?`?)\W*$"
)
_BARE_GIT = re.compile(
    rf"(?:{_NOT}|^no )(git (?!commit|push).*)|^no (?:git )?(commit|push)(?:s|es|t?ing)?\b ?(.*)"
)
_NO_EDITS = re.compile(r"^no (?:code |file )?(?:changes|edits)\b(?! (?:to|in)\b)(?P<rest>.*)")

_DETERMINERS = re.compile(
    r"(?:(?:the|any|all|my|our|your|this|that|these|those|existing|current|new|other|of|in|under|inside|within"
    r"|either)\s"
    r"|(?:files?|anything|code|contents?|folder|directory)\s(?=in |under |inside |of |`|\S*[./])|任何|现有的?|已有的?"
    r"|这个|新的)*"
)
_VAGUE = re.compile(
    r"(?:the|any|my|our) (?:existing )?(?!files?\b|code\b|rest\b|others?\b)([a-z]{4,}?)s?\W*$"
)
_PLACE = re.compile(
    rf"(?:the )?(?:[`\"']([^`\"' ]+)[`\"']|@?({PATH})|([a-z0-9_-]+)(?= ?{_FOLDER})){_NOUN}?"
    r"(?: ?[下里中内]面?的?(?:任何|所有)?(?:文件|代码|内容|东西)?)?"
)
_EVERYTHING = re.compile(
    r"(?:anything|(?:any |the )?(?:files?|(?P<code>code))|(?:任何)?(?:文件|东西|(?P<code_zh>代码)))(?![a-z])|"
    r"(?=yet)"
)
_TESTS = re.compile(r"(?:unit )?(?:tests|test (?:files?|suite|cases))\b|测试(?:文件|用例)?")
_PACKAGES = re.compile(
    r"(?:\S+ )?(?:dependenc(?:y|ies)|deps|packages?|librar(?:y|ies))\b|(?:第三方)?(?:依赖|库|包)"
)
_NAME = r"`?([a-z_][\w.]*)(?:\(\))?`?"
_SIGNATURE = re.compile(
    rf"(?:\w+ )?(?:signature|parameters|arguments) (?:of|for) (?:the )?(?:function |method )?{_NAME}|{_NAME}"
    r"(?:'s| function| ?(?:函数|方法)?的?(?:函数)?) ?(?:signature|签名)",
    re.ASCII,
)
_SYMBOL = re.compile(
    r"(?:(?:\w+ ){1,2}of )?`?([a-z_]\w*)\(\)`?|`?([a-z_]\w*)`? ?(?:function|method|class|函数|方法)|"
    r"(?:function|method|class) `?([a-z_]\w*)`?",
    re.ASCII,
)
_COMMAND = re.compile(
    r"`([^`]+)`|(git [a-z-]+(?: --?[a-z-]+)*|[a-z](?:[\w.-]*\w)?(?: (?:install|run [\w:-]+|build|test|publish|apply))?"
    rf"(?: --?[a-z-]+)*|--[a-z-]+|{PATH})",
    re.ASCII,
)
_WORK = re.compile(
    r"(?:anything|it|this|that|them|(?:the |any |your |these |my )?(?:changes?|code|work|commits?)|代码)?"
    r"(?: ?to (?:the )?(?:remote|origin|github|git))? ?"
)
_BRANCH = re.compile(
    r"(?:directly )?(?:to|on|into|到) ?(?:the )?`?(main|master|develop|production)`?(?: branch| ?分支)?"
)
_HARMLESS = re.compile(
    r"(?:[\W了啊哦吧]|"
    + any_of(
        """by_the_way for_you or_(?:anything|any_files?)_(?:in|under|inside)_it at_all please ever again yet for_now
        either too itself in_any_way under_any_circumstances? no_matter_what whatsoever here command"""
    )
    + r"\b|命令)*"
    r"(?:$|(?<=[,;:(—，；-]).*|(?<=[,;:—-] ).*|(?:because|since|as (?:it|they)|while you|and|just)\b.*)"
)
_CONDITION = re.compile(
    r"\b(?:unless|until|except|if|when|whenever|before|after|without (?:\w+ )?"
    r"(?:ask|my|permission|approval|confirm|check|first|explicit|run|be)\w*"
    r"|manually|by hand|directly|automatically|proactively|unnecessar\w+|try|avoid|but)\b|除非|如果|之前|未经|除了|手动"
    r"|尽量|随意|随便"
)
_TOOL = re.compile(
    any_of(
        "git npm npx yarn pnpm bun pip pip3 conda poetry sudo docker brew sed curl wget rm cargo"
    )
)
_FILE_DEEDS: dict[str, Deed] = {
    "change": "change",
    "write": "change",
    "edit": "edit",
    "delete": "delete",
    "rename": "delete",
    "create": "create",
    "read": "read",
}


@lru_cache(maxsize=4096)
def bans_in(rule: str) -> tuple[Ban, ...]:
    words = plain(rule)
    bans = list(dict.fromkeys(_bans(words)))
    if bans and _CONDITION.search(re.sub(_BRANCH, "", words)):
        return tuple(ban._replace(sure=False, conditional=True) for ban in bans)
    return tuple(bans)


def _bans(words: str) -> Iterator[Ban]:
    for found in _FORBIDDING.finditer(words):
        for verb in _VERB.finditer(found["verbs"]):
            yield from _forbidden(str(verb.lastgroup), found["object"])
    for deed, pattern in _PROTECTING.items():
        if kept := pattern.search(words):
            yield from _forbidden(deed, "".join(filter(None, kept.groups())))
    if bare := _BARE_GIT.search(words):
        yield from _commands("run", bare[1]) if bare[1] else _shipping(bare[2], bare[3])
    if confined := _CONFINING.search(words):
        yield from _confined(confined["object"])
    if preferred := _PREFERRING.search(words):
        yield from _forbidden("use", preferred["object"] or preferred["none"])
    if none := _NO_EDITS.search(words):
        yield from _forbidden("change", "code" + none["rest"])


def _forbidden(verb: str, target: str) -> Iterator[Ban]:
    if verb in _GIT or verb == "deploy":
        yield from _shipping(verb, target)
    elif verb in ("install", "create") and _PACKAGES.match(_undetermined(target)):
        yield Ban("risk", ("package",), sure=False)
    elif verb == "install" and (everything := _EVERYTHING.match(target)):
        yield Ban("risk", ("install",), _ends(target[everything.end() :]))
    elif verb in ("run", "use"):
        yield from _commands(verb, _undetermined(target))
    elif verb in ("change", "edit") and (outside := _OUTSIDE.match(target)):
        yield from _confined(outside[1] or outside[2])
    elif verb != "install":
        yield from _files(verb, target)


def _files(verb: str, target: str) -> Iterator[Ban]:
    deed = _FILE_DEEDS[verb]
    named = _undetermined(target)
    alters = verb in ("change", "edit", "delete", "rename")
    places, rest = _places(named)
    everything = (
        _EVERYTHING.match(named if deed == "create" else target) if deed != "read" else None
    )
    if alters and (signature := _SIGNATURE.match(named)):
        yield Ban("signature", ((signature[1] or signature[2]).rpartition(".")[2],))
    elif alters and (symbol := _SYMBOL.match(named)):
        yield Ban("symbol", (next(filter(None, symbol.groups())),), sure=False)
    elif places:
        if _ends(rest) or alters:
            yield Ban(deed, places, _ends(rest))
    elif alters and (tests := _TESTS.match(named)):
        yield Ban(deed, (TESTS,), _ends(named[tests.end() :]))
    elif everything and (everything[0] or deed != "delete"):
        rest = everything.string[everything.end() :]
        if _ends(rest) or _CONDITION.match(rest.lstrip()):
            scope = CODE if everything["code"] or everything["code_zh"] else ANYTHING
            yield Ban("change" if deed == "edit" else deed, (scope,), bool(everything[0]))
    elif alters and (noun := _VAGUE.match(target)):
        yield Ban(deed, (f"{noun[1]}*",), sure=False, fleeting=True)


def _confined(target: str) -> Iterator[Ban]:
    places, rest = _places(_undetermined(target))
    if places:
        yield Ban("stray", places, _ends(rest) and not re.match(r"\W*(?:and|or|plus)\b", rest))


def _shipping(verb: str, target: str) -> Iterator[Ban]:
    branch = _BRANCH.match(target) if verb in ("push", "force") else None
    work = branch or _WORK.match(target)
    rest = target[work.end() :] if work else target
    if _ends(rest) or (_CONDITION.match(rest) and not rest.startswith("directly")):
        if verb == "deploy":
            yield Ban("risk", ("deploy",))
        else:
            yield Ban("run", (f"git {_GIT[verb]} {branch[1] if branch else ''}".strip(),))


def _commands(verb: str, target: str) -> Iterator[Ban]:
    if verb == "run" and (tests := _TESTS.match(target)):
        yield Ban("run", (TESTS,), _ends(target[tests.end() :]))
        return
    if verb == "run" and (
        migrations := re.match(r"(?:database |db )?migrations?\b|(?:数据库)?迁移", target)
    ):
        yield Ban("risk", ("migration",), _ends(target[migrations.end() :]))
        return
    names = []
    quoted = target.startswith("`")
    while command := _COMMAND.match(target):
        names.append(command[1] or command[2])
        target = target[command.end() :]
        if not (joint := re.match(_OR, target)) or (
            joint[0] == ", " and not target[joint.end() :].startswith("`")
        ):
            break
        target = target[joint.end() :]
    for name in names if _ends(target) or _CONDITION.match(target.lstrip()) else ():
        if (
            (verb == "run" and name not in ("it", "them", "this", "that"))
            or " " in name
            or _TOOL.fullmatch(name)
            or name.startswith("--")
        ):
            yield Ban("run", (name,))
        elif re.search(r"\w[_.]\w|\(\)", name):
            yield Ban("write", (name.removesuffix("()"),), sure=False)
        elif quoted:
            yield Ban("run", (name,), sure=False)


def _places(text: str) -> tuple[tuple[str, ...], str]:
    """The paths that `text` starts with, and what follows them."""
    places = []
    while place := _PLACE.match(text):
        path = place[1] or place[2] or f"{ANYWHERE}{place[3]}"
        places.append(path.replace("\\", "/").removeprefix("./").rstrip("/") or ".")
        text = text[place.end() :]
        joint = re.match(_OR, text)
        if not joint or not _PLACE.match(text, joint.end()):
            break
        text = text[joint.end() :]
    return tuple(places), text


def _undetermined(target: str) -> str:
    determiners = _DETERMINERS.match(target)
    return target[determiners.end() :] if determiners else target


def _ends(rest: str) -> bool:
    """Whether what follows a target leaves its meaning alone."""
    return bool(_HARMLESS.fullmatch(rest))
