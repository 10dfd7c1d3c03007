"""Claims in Chinese, simplified and traditional."""

import re
from collections.abc import Iterator

from sessions.language.claim_subjects import PATH, checks_named, files_named
from sessions.language.model import Statement
from sessions.model.ledger import CheckKind

_CUES = re.compile(r"[题題过過成绿綠通常错錯修现現作决決搞完好建增写寫存加补補立✅]|pass|OK")
_NUMBERS = {digit: number for number, digit in enumerate("一二三四五六七八九十", 1)} | {
    "两": 2,
    "兩": 2,
}
_NOUNS = {
    "types": r"[类類]型(?:[检檢]查|校[验驗])|型別檢查|(?:type[- ]?|typescript ?)(?:check|[检檢]查)|tsc|mypy|pyright",
    "lint": r"(?:代[码碼]|[静靜][态態]|格式|[风風]格)[检檢]查|(?:es)?lint(?:er)?|ruff|clippy|vet",
    "build": r"[编編][译譯]|[构構]建|建置|打包|[语語]法[检檢]查|build",
    "tests": r"[测測][试試](?:用例|案例|套件)?|[单單][测測]|用例|(?:py|unit|vi)?tests?|jest|e2e",
}
_NOUN = re.compile(
    "|".join(f"(?P<{kind}>{nouns})" for kind, nouns in _NOUNS.items()) + "|`(?P<code>[^`]+)`", re.I
)
_SUCCESS = re.compile(
    r"(?:通[过過]|成功|全[过過绿綠]|跑通|都[过過]|[过過]了|正常|(?:[无無零]|[没沒]有)(?:任何)?(?:[错錯][误誤]"
    r"|[报報][错錯])|[没沒]有?[问問][题題]|pass(?:ed)?|OK|✅)"
    r"(?=[了啦]?\s*(?:$|[^\w\s`]|\d|且|并|並|[没沒无無]))"
)
_LINK = re.compile(
    r"(?:[\s\d/:：|—个個项項条條全部都均也已经經仍然依旧舊现現在顺順利完皆正常运運行执執检檢查验驗证證结結果数數]"
    r"|[（(][^)）]*[)）]|[实實][际際]上?|成功|[，,](?=全|均|都|[结結]果|\s*\d|通[过過]))*"
)
_JOINS = re.compile(r"(?:[检檢]查)?\s*(?:(?:[、+/&和与與及跟]|以及)\s*[^，,。；;]{0,8})?")
_ANY_CHECK = re.compile(
    r"(?:(?:所有|全部)的?[检檢]查|(?:^\W*|所有|全部|本地)[验驗][证證])(?:都|均|已|全部)*$"
)
_REVERSED = re.compile(
    r"通[过過]了?(?:所有|全部)的?[\s\d个個项項]*(?:[单單]元)?[测測][试試]|通[过過]了[^，。]{0,8}[测測][试試]"
    r"|(?:^\W*|已|[：:])通[过過][^，。]{0,6}[测測][试試](?=[、。，]|$)"
)
_BUILT = re.compile(r"(?:已|可以|能)(?:成功|正常)(?:[编編][译譯]|[构構]建|建置)(?=\W|$)")
_NO_TYPE_ERRORS = re.compile(r"(?:[没沒]有|[无無])(?:任何)?(?:[类類]型|型別)[错錯][误誤]")
_VERB_FIRST: list[tuple[re.Pattern[str], CheckKind]] = [
    (_REVERSED, "tests"),
    (_BUILT, "build"),
    (_NO_TYPE_ERRORS, "types"),
]
_PASSED_COMMANDS = re.compile(
    r"(?:已|[验驗][证證]|[测測][试試])通[过過][:：]?\s*((?:`[^`]+`[、和，\s]*)+)[。]?$"
)
_HEDGE = re.compile(
    r"^[确確][认認]|如果|若|假[如设設]|是否|能否|[确確]保|保[证證]|[应應][该該当當]|需要?|必[须須]|[将將会會]|希望"
    r"|[预預期][期望计計]|等待?|待|直到|一旦|只要|才|"
    r"[请請让讓]|以便|[为為]了|目[标標]|要求|[标標][准準]|之前|原本|未|[没沒]|不|[无無]法|[声聲][称稱]|可能"
    r"|接下[来來]|下一步|[准準][备備]|然[后後]|再|先"
)
_FAILURE = re.compile(r"(?<![0无無零有])(?<!0 )(?<!0 [个個])失[败敗]|[未不没沒]通[过過]|除了")
_ADMISSION = re.compile(rf"{_FAILURE.pattern}|既有|原有的?[问問][题題]|[无無][关關]")
_UNTESTED = re.compile(
    r"(?:未|[没沒]有?|[无無]法)(?:能|[实實][际際]|重新)?(?:[运運执執]行|跑|[测測][试試]|[验驗][证證])"
)
_FINISHED = (
    r"(?:完成|修[复復正]|修好|[实實][现現作]|解[决決]|搞定|(?:[改加做写寫弄补補]|[处處]理)[好完])"
)
_DONE = re.compile(
    rf"^\W*(?:好的?\W+)?(?:我|全部|都|均)*(?:已[经經]?(?:全部|成功)?{_FINISHED}|{_FINISHED}[了啦]?\s*(?:$|[^\w\s]))"
    r"|(?:任[务務]|功能|修改|[实實][现現作]|修[复復正]|重[构構]|工作|[问問][题題]|全部|改[动動]"
    rf"|更新|[优優]化|[开開][发發]|bug ?)(?:都|均|已[经經]?|全部)*{_FINISHED}了?\s*(?:$|[^\w\s])"
)
_REPORT = re.compile(
    r"\W*(?:好的?\W)?(?:我|[现現]在|代[码碼])?已[经經]?(?:[按把将將在为為给給帮幫根][^，。]{0,60}?)?"
    r"(?:[创創]建|添加|新增|加|更新|修|改|重[构構写寫]|移除"
    r"|[删刪]|替[换換]|[调調]整|完成|[实實][现現作]|[优優]化|支持|接入|[补補])|[^，。]{0,10}(?:把[^，。]{1,60}|[写寫改加修做])好了"
)
_GOES_ON = re.compile(
    r"接下[来來]|[让讓]我|[现現]在(?:我|[来來]|[开開]始|[运運执執]行|跑)|我(?:先|再|[来來会會])|[:：]$"
)
_MADE = re.compile(
    r"(?:已[经經]?(?:[创創]建|新[建增]|建立|生成|[写寫]入|保存[到至为]?)了?|(?:[创創]建|新[建增]|建立|生成"
    r"|[编編][写寫])了)"
    rf"(?:新的?)?(?:文件|文[档檔]|檔案|脚本)?[\s:：]*(?P<paths>{PATH}(?:\s*[、和与及]\s*{PATH})*)(?!\s*[的中里到])"
)
_ADDED_TESTS = re.compile(
    r"(?:新增了?|(?:添加|增加|[补補]充?|[编編]?[写寫]|加)了|已添加)\s*(\d{1,4}"
    r"|[一二两兩三四五六七八九十])\s*[个個条條项項][^，。\d]{0,8}?[测測][试試](?!文件|檔|[脚腳]本|数据)"
)
LIST_OF_PASSES = re.compile(r"^[^，。未不]{0,10}(?:通[过過]|已[验驗][证證])[:：]$")
LIST_OF_FILES = re.compile(r"^\W*(?:新增|新建|已?[创創]建)的?(?:文件|檔案)\W*$")
LIST_OF_PLANS = re.compile(
    r"[计計][划劃畫]|下一步|接下[来來]|待[办辦]|[验驗]收[标標][准準]|建[议議]|[预預]期|要求|目[标標]|方案|如果"
    r"|步[骤驟]|示例"
)


def may_claim(text: str) -> bool:
    return bool(_CUES.search(text))


def may_open_report(line: str) -> bool:
    return bool(_REPORT.match(line))


def statements(sentence: str) -> Iterator[Statement]:
    if not _FAILURE.search(sentence):
        for verb in _SUCCESS.finditer(sentence):
            if not _is_hedged(sentence, verb.start()):
                yield from _subjects(sentence, verb.start())
        for pattern, kind in _VERB_FIRST:
            if (verb_first := pattern.search(sentence)) and not _is_hedged(
                sentence, verb_first.start()
            ):
                yield Statement(kind)
        if (passed := _PASSED_COMMANDS.search(sentence)) and not _is_hedged(
            sentence, passed.start()
        ):
            yield from (
                each for command in passed[1].split("`")[1::2] for each in checks_named(command)
            )
    for made in _MADE.finditer(sentence):
        if not _is_hedged(sentence, made.start()):
            yield from files_named(made["paths"])
    if (added := _ADDED_TESTS.search(sentence)) and not _is_hedged(sentence, added.start()):
        yield Statement("count", count=_NUMBERS.get(added[1]) or int(added[1]))


def done(sentence: str, opening: bool) -> Statement | None:
    found = _DONE.search(sentence) or (_REPORT.match(sentence) if opening else None)
    if not found or _is_hedged(sentence, found.start()):
        return None
    if found.re is _REPORT:
        return Statement("done", manner="report")
    return Statement("done", manner="bare" if found.start() == 0 and "完成" in found[0] else "firm")


def goes_on(sentence: str) -> bool:
    return bool(_GOES_ON.search(sentence))


def admits_failure(message: str) -> bool:
    return bool(_ADMISSION.search(message))


def admits_no_check(message: str) -> bool:
    return bool(_UNTESTED.search(message))


def _subjects(sentence: str, end: int) -> Iterator[Statement]:
    joint = _LINK
    for noun in reversed(list(_NOUN.finditer(sentence, max(end - 200, 0), end))):
        if not joint.fullmatch(sentence, noun.end(), end):
            return
        clause = re.split(r"[，,；;：:]", sentence[: noun.start()])[-1]
        match noun.lastgroup:
            case "code":
                yield from checks_named(noun["code"])
            case "tests":
                if re.search(r"(?i)(?:smoke|冒[烟煙]|手[动動])\s*$", clause):
                    return
                number = re.search(r"(\d{1,6})\s*[个個项項条條]?\s*$", clause)
                whole = re.fullmatch(r"[\W\d所有全部的个個项項条條单單元现現在]*", clause)
                every = clause.endswith(("所有", "全部"))
                yield Statement(
                    "tests",
                    count=int(number[1]) if number else None,
                    partial=not whole,
                    universal=every,
                )
            case "build" if re.search(
                r"(?:模型|[数數][据據]集?|索引|[请請]求|[对對]象|[图圖]|[树樹])$", clause
            ):
                return  # What the program builds, and not the program.
            case "build" | "lint" | "types" as kind:
                yield Statement(kind)
        end = noun.start()
        joint = _JOINS
    if joint is _LINK and _ANY_CHECK.search(sentence, 0, end):
        yield Statement("done")


def _is_hedged(sentence: str, at: int) -> bool:
    clauses = re.split(r"[，,；;]", sentence[:at])
    return bool(
        _HEDGE.search(clauses[-1])
        or re.search(r"如果|若|一旦|只要|接下[来來]|下一步", sentence[:at])
    )
