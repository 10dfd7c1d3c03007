"""Chinese words that make a passage more worth quoting."""

from sessions.language.interface import HintWords
from sessions.language.wording import Wording, any_of

HINTS = HintWords(
    insists=Wording(
        any_of("不用 不需要 无需 必须 务必 一定 只 仅 始终 确保 保证 记得 以后 优先"),
        matches=["以后都用中文"],
        misses=["页面是空白的"],
    ),
    guides=Wording(
        any_of("不 要 应 需 请 用 保持 保留 每 都 先 注意 尽量 按 遵"),
        matches=["尽量简单"],
        misses=["页面是空白的"],
    ),
    points_back=Wording(
        r"\s*(?:[这那]是|但)",
        at="start",
        matches=["这是唯一的备份"],
        misses=["接下来写文档"],
    ),
    gives_up=Wording(
        any_of("试过 行不通 没有效果 不起作用 回滚 回退 换一?[个种](?:方案|思路|方法)"),
        matches=["加大连接池没有效果", "换个思路"],
        misses=["测试通过"],
    ),
)
