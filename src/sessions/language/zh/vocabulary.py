"""What Chinese words mean, as far as telling a paraphrase needs."""

import re

from sessions.language.wording import any_of

# By their English names, as in `en.vocabulary`.
SYNONYMS = {
    "change": "修改 改动 更改 改变 变更 更新 改",
    "delete": "删除 删掉 移除 删",
    "add": "添加 新增 增加 创建 编写 引入 实现",
    "folder": "目录 文件夹 资料夹",
    "file": "文件 档案",
    "test": "测试",
    "pass": "通过",
    "document": "文档",
    "dependency": "依赖",
    "run": "运行 执行",
    "commit": "提交",
    "push": "推送",
    "branch": "分支",
    "signature": "签名",
    "function": "函数",
    "api": "接口",
    "comment": "注释",
    "log": "日志",
    "config": "配置",
    "database": "数据库",
    "compatible": "兼容",
    "chinese": "中文",
    "english": "英文",
    "reply": "回复 回答",
    "fix": "修复",
    "code": "代码 程式码",
}
_MEANINGS = {word: meaning for meaning, words in SYNONYMS.items() for word in words.split()}
_KNOWN = re.compile(f"({'|'.join(sorted(_MEANINGS, key=len, reverse=True))})")
_FUNCTION_WORD = re.compile(
    any_of(
        """不要 不能 不得 不用 不需要 禁止 必须 务必 确保 一定 需要 应该 可以 一下 这个 那个 使用
        帮我 [的了请别都也就是在把和与要我你们吧]"""
    )
)


def terms_of(token: str) -> tuple[str, ...]:
    """The words that we know, and for the rest every pair of neighbouring characters."""
    found = []
    for part in _KNOWN.split(token):
        if part in _MEANINGS:
            found.append(_MEANINGS[part])
            continue
        for run in _FUNCTION_WORD.split(part):
            found += [run[at : at + 2] for at in range(len(run) - 1)]
    return tuple(found)
