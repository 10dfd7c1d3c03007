"""How Chinese clauses join up, and which of them make a lasting rule."""

from sessions.language.interface import ClauseWords
from sessions.language.wording import Wording, any_of
from sessions.language.zh.lexicon import HAN

_WAY_OF_WORKING = any_of(
    "测试 提交 推送 分支 代码 程式码 注释 文档 依赖 风格 规范 命名 接口 兼容 密钥 生产 "
    "部署 中文 英文"
)

# The first five are for text as typed, so they also hold traditional characters.
CLAUSES = ClauseWords(
    aside=Wording(
        "不要|[别別]|必[须須]|只",
        at="start",
        matches=["不要删除"],
        misses=["可选"],
    ),
    joint=Wording(
        rf"(?<={HAN})(?:[,;]|\s(?={HAN}))",
        matches=["继续,别删", "继续 别删"],
        misses=["修改 a.py"],
    ),
    conjunction=Wording(
        "(?:但是|但|而且|并且|另外)[，,]?",
        at="start",
        matches=["但是别删"],
        misses=["别删"],
    ),
    # Chinese leaves its pronouns out, so any of it may be spoken to the agent.
    person=Wording(
        HAN,
        matches=["看一下"],
        misses=["ok"],
    ),
    paste_follows=Wording(
        "(?:报错|错误|提示|日志|输出)(?:如下|信息)?[:：]",
        matches=["报错如下："],
        misses=["要求如下："],
    ),
    setting=Wording(
        "如果|若|当|每|在|对于|除非|除了|以后|今后|.*(?:的话|时|时候|前|后)$",
        at="start",
        matches=["如果失败", "提交前"],
        misses=["运行测试"],
    ),
    lead_in=Wording(
        r"请?(?:确保|记住|注意)\W*",
        at="whole",
        matches=["注意", "请记住"],
        misses=["注意性能"],
    ),
    new_order=Wording(
        "因为|然后|接着|顺便|帮我|怎么|可以",
        at="start",
        matches=["然后加个测试"],
        misses=["包括备份"],
    ),
    alternative=Wording(
        "^(?:改用|而是|用|使用)",
        matches=["改用日志"],
        misses=["不好用"],
    ),
    points_back=Wording(
        "^[这那]|它|^[^不别]{0,4}[也都]",
        matches=["别动它"],
        misses=["别动配置"],
    ),
    verdict=Wording(
        "这(?:个|点)?是.{2,8}$",
        at="start",
        matches=["这是不能妥协的"],
        misses=["这个文件不能改"],
    ),
    outright_order=Wording(
        "(?<![要需])不要|必须|保持不变",
        matches=["先不要提交"],
        misses=["要不要提交"],
    ),
    lasting=Wording(
        f"永远|始终|以后|今后|每次|一律|禁止|严禁|{_WAY_OF_WORKING}",
        matches=["以后都要先问我", "代码要简洁"],
        misses=["按钮要居中"],
    ),
    detail=Wording(
        "(?![你我请]).{2,20}?(?:应该|需要)|确保|不用|不需要|无需",
        at="start",
        matches=["按钮应该在右边", "不需要标题"],
        misses=["你应该先问我", "别动配置"],
    ),
)
