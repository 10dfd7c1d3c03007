"""Chinese words that several readers share. All patterns in `zh/` are in simplified characters."""

from sessions.language.wording import Wording, any_of

HAN = r"[\u3400-\u9fff]"

MAKING = any_of(
    """添加 增加 新增 加上 加一 加个 实现 实作 修复 修正 修改 改成 改为 改一 创建 新建 建立 编写 写
    删除 删掉 移除 去掉 重构 优化 更新 升级 迁移 部署 生成 完成 开发 替换 调整 整理 清理 支持 设计
    翻译 解决 补充 做一 做个 搭建 拆分"""
)
_OPENING = Wording(
    r"(?:(?:好的|嗯|那么|对了)\W*)+",
    at="start",
    matches=["好的，改吧"],
    misses=["好像不对"],
)
_IMPERATIVE = Wording(
    rf"请|帮我|把|{MAKING}",
    at="start",
    matches=["把它删掉", "添加分页"],
    misses=["页面很慢"],
)


def bare(words: str) -> str:
    opening = _OPENING.find(words)
    return words[opening.end() :] if opening else words


def opens_with_verb(order: str) -> bool:
    return bool(_IMPERATIVE.find(order))
