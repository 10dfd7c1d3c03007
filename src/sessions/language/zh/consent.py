"""How a person agrees to a stopped step in Chinese, or refuses it."""

from sessions.language.interface import ConsentWords
from sessions.language.wording import Wording, any_of

_YES = any_of("是的? 对 可以 同意 允许 确认 确定 批准")
_DEED = any_of("删 删除 删掉 删了 改 推 提交 执行 做")

CONSENT = ConsentWords(
    agrees=Wording(
        rf"^\W*{_YES}(?:\W|$|[的了吧删]|执行)|{_DEED}吧",
        matches=["可以", "那就删吧"],
        misses=["对比一下"],
    ),
    refuses=Wording(
        any_of("不 别 勿 保留 留着 算了 等等 跳过"),
        matches=["先留着"],
        misses=["删吧"],
    ),
    idiom=Wording(
        any_of("没问题 没关系 没事 不用管 不需要了"),
        matches=["不需要了"],
        misses=["不需要删"],
    ),
    okay=Wording(
        "好的?吧?|行吧?|嗯+",
        at="whole",
        matches=["好的"],
        misses=["好像"],
    ),
    courtesy=Wording(
        "谢谢",
        at="whole",
        matches=["谢谢"],
        misses=["好的"],
    ),
)
