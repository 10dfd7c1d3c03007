"""Seeded text like that of real logs: a few very common words, and a long tail of rare ones."""

import random
import re
from itertools import accumulate

COMMON = re.split(
    r"\s+",
    """the to a and of in is it that for this with be on not we as now test file code run fix add
    use so if are will should can error function check update from then all new change when but
    tests build data type return value config user call before after first each only need make see
    into which here there been still also let me""",
)
CHINESE = re.split(
    r"\s+",
    """登录 流程 重构 调试 日志 测试 接口 配置 缓存 数据 错误 修复 删除 目录 用户
    页面 性能 文档 依赖 部署""",
)
SYLLABLES = [
    onset + vowel
    for onset in [*"bcdfghlmnprstvw", "st", "tr", "ch", "pl", "gr"]
    for vowel in "aeiou"
]
CODAS = ["", "", "n", "r", "t", "s", "ck", "ng"]
RULES = [
    "Never edit {path}.",
    "Do not add new dependencies.",
    "Only touch src/.",
    "Done means `pytest` passes.",
]
CODE = [
    "    {snake} = {camel}({word}, {snake2})",
    "def {snake}(self, {word}: str) -> None:",
    "  const {camel} = await {word}.{snake2}({number});",
    "        return {word}.{snake}",
    "    if not {snake}:",
    "import {{ {camel} }} from './{word}';",
    "    # {prose}",
    "  }}",
]
VOCABULARY = 60_000
POOL = 150_000


class Wording:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.vocabulary = COMMON + [self._coin() for _ in range(VOCABULARY)]
        self._weights = list(accumulate(1 / (rank + 2) for rank in range(len(self.vocabulary))))
        self.paths = [f"src/{self.word()}/{self.word()}_{self.word()}.py" for _ in range(3000)]
        self._lines = [self._code_line() for _ in range(POOL)]

    def words(self, count: int) -> list[str]:
        return self.random.choices(self.vocabulary, cum_weights=self._weights, k=count)

    def word(self) -> str:
        return self.words(1)[0]

    def prose(self, count: int) -> str:
        words = self.words(count)
        return " ".join(
            " ".join(words[at : at + 12]).capitalize() + "." for at in range(0, count, 12)
        )

    def prompt(self) -> str:
        if self.random.random() < 0.1:
            return "".join(self.random.choices(CHINESE, k=12)) + "。"
        rule = (
            self.random.choice(RULES).format(path=self.path()) if self.random.random() < 0.3 else ""
        )
        return f"{self.prose(self.size(25))} {rule}".strip()

    def path(self) -> str:
        return self.random.choice(self.paths)

    def code(self, lines: int) -> str:
        start = self.random.randrange(POOL)
        return "\n".join(self._lines[start : start + lines])

    def identifier(self) -> str:
        return f"{self.random.getrandbits(96):024x}"

    def size(self, median: int) -> int:
        return min(int(self.random.lognormvariate(0, 1) * median) + 1, median * 30)

    def _coin(self) -> str:
        return "".join(
            self.random.choices(SYLLABLES, k=self.random.randint(2, 4))
        ) + self.random.choice(CODAS)

    def _code_line(self) -> str:
        a, b, c, d, e, f, g = self.words(7)
        fields = {"snake": f"{a}_{b}", "snake2": f"{c}_{d}", "camel": e + f.capitalize(), "word": g}
        return self.random.choice(CODE).format(
            **fields, number=self.random.randrange(9999), prose=f"{a} {c} {e} {g}"
        )
