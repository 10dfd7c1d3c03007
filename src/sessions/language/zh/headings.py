"""Chinese headings, labels, questions and criteria."""

from sessions.language.interface import HeadingWords
from sessions.language.wording import Wording
from sessions.language.zh.prohibitions import BIE

HEADINGS = HeadingWords(
    label=Wording(
        r"\W*(?:约束|要求|规则|限制|注意|验收标准|完成标准)\s*[:：]",
        at="start",
        matches=["要求：兼容旧版"],
        misses=["要求很多"],
    ),
    mixed_heading=Wording(
        "(?:约束|规则)[与和及]验收",
        matches=["约束与验收"],
        misses=["验收标准"],
    ),
    acceptance_heading=Wording(
        r"^\W*(?:\d\W+)?验证\W*$|验收|完成标准",
        matches=["验收标准", "3. 验证"],
        misses=["验证码"],
    ),
    forbidden_heading=Wording(
        r"^(?:禁止|不要|严禁)\S{0,4}$",
        matches=["禁止事项"],
        misses=["为什么不要"],
    ),
    rules_heading=Wording(
        r"(?:约束|要求|规则|限制|规范|记住|记忆|原则)(?:如下)?\W*$",
        matches=["要求如下："],
        misses=["规则引擎"],
    ),
    description_heading=Wording(
        "背景|现状",
        matches=["项目背景"],
        misses=["步骤"],
    ),
    criterion=Wording(
        r"验收|才算|完成标准|(?:测试|编译|构建|检查|xx).*通过|通过.*测试",
        matches=["测试必须全部通过"],
        misses=["通过接口调用"],
    ),
)

_QUESTION = Wording(
    r"[吗呢]\W*$|是不是|要不要|能不能|可不可以|需不需要|为什么|怎么|如何|什么(?!都|也)|哪",
    matches=["要不要加缓存", "能跑吗"],
    misses=["什么都别改"],
)
_FIRM = Wording(
    rf"(?<![要需])不要|必须|{BIE}",
    matches=["怎么改都行但别删"],
    misses=["有什么区别"],
)


def is_question(words: str) -> bool:
    return bool(_QUESTION.find(words)) and not _FIRM.find(words)
