"""How plans and orders name things to deliver, in Chinese."""

from sessions.language.interface import TodoWords
from sessions.language.wording import Wording
from sessions.language.zh.lexicon import MAKING

TODOS = TodoWords(
    joint=Wording(
        f"[，；](?:并且?|然后|再)?|并且?(?=在|{MAKING})",
        matches=["修复购物车，然后写文档", "修复购物车并添加测试"],
        misses=["合并两个分支"],
    ),
    step_heading=Wording(
        r"(?:步骤|步驟|阶段|階段|任务)\s*\d+|第.[步阶階]",
        at="start",
        matches=["步骤 2：添加路由", "第一步", "階段1"],
        misses=["任务背景"],
    ),
    over_steps=Wording("步骤|步驟|任务", matches=["实施步骤"], misses=["概述"]),
    over_no_steps=Wording("背景|验证|驗證", matches=["任务背景", "驗證方式"], misses=["实施步骤"]),
    hints_at_tests=Wording("[测測]", matches=["补三个测试", "補三個測試"], misses=["补三个接口"]),
    writes=Wording(
        "创建|新建|编写|生成|写[入到进在]?|保存|更新|记录|输出|补充",
        matches=["把结果写入 notes.md", "新建 cart.py"],
        misses=["看看 notes.md"],
    ),
    destination=Wording(
        "[在到至入进为建写成新个]", at="whole", matches=["到", "建"], misses=["看"]
    ),
    reference=Wording("参考|根据|按照", matches=["写文档时参考"], misses=["把文档写到"]),
    tests=Wording("测试", matches=["补充测试到"], misses=["补充文档到"]),
    numbers=("一", "两", "三", "四", "五", "六", "七", "八", "九", "十"),
    counted_tests=Wording(
        " ?[个条].{0,6}测试",
        at="start",
        matches=["个测试", " 条单元测试"],
        misses=["次测试"],
    ),
    no_order=Wording(
        "不|别|勿|禁|已|了|如果",
        matches=["不要写 notes.md", "已经更新了 notes.md"],
        misses=["更新 notes.md"],
    ),
)
