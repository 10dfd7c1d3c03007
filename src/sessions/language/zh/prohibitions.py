"""How Chinese forbids, holds back and demands."""

from sessions.language.interface import ProhibitionWords
from sessions.language.wording import Wording, any_of

# Chinese has no spaces, so each character that means "do not" also occurs inside other words.
BIE = (
    r"(?<![分区特类级识性差告鉴辨判甄派送道离永型组国])"  # 分别, 区别, 特别...
    r"(?<!(?<![这那])个)"  # 个别, though not 这个别改.
    r"别(?![的人处名墅扭致样])"
)
_NO_QUESTION = r"(?!(?<=要)不要|(?<=能)不能|(?<=可)不可|(?<=应)不应|(?<=准)不准|(?<=[需择])不要)"
BU = f"{_NO_QUESTION}不" + any_of(
    """要(?![紧了]) 能(?!不) (?<![怪舍记觉晓懂见巴恨由免]不)得(?![不已了]) 许 准(?![确备时]) 允许
    可以 应该? 可(?![能用见靠行避逆])"""
)
# What forbids the verb that follows it.
DO_NOT = f"(?:{BU}|{BIE}|禁止|严禁|请勿|切勿)"

PROHIBITIONS = ProhibitionWords(
    forbids=Wording(
        f"{DO_NOT}|避免",
        matches=["不要提交", "这个别改", "不得删除"],
        misses=["分别修改", "个别文件", "要不要提交", "怪不得慢", "不可能", "不准确"],
    ),
    negates=Wording(
        "不[用需]|无需",
        matches=["不用写测试"],
        misses=["用测试"],
    ),
    restrains=Wording(
        "不|勿|禁|保持|保留|只",
        matches=["保持接口不变"],
        misses=["修改了接口"],
    ),
    demands=Wording(
        "必须|要|需|应",
        matches=["用户要求用中文"],
        misses=["改成了中文"],
    ),
)
