"""Cuts a message into the sentences that its author wrote, leaving out code, output and quotations."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_READ_CHARS = 60_000  # Of a longer message, the start and the end: what lies between was pasted.
MAX_SENTENCE_CHARS = 1200
_WRAPPED_CHARS = 60

HAN = re.compile(r"[\u3400-\u9fff]")
_FENCE = re.compile(r"\s*(```|~~~)")
_PASTED_TAG = re.compile(
    r"\s*<([\w-]*(?:output|stdout|stderr|log|error|diff|file|code|html|example|paste|system)[\w-]*)[ >]"
)
_WRAPPER = re.compile(r"^\s*<[a-z_]{4,}>(?=[^<])|</[a-z_]{4,}>$")  # Such as <task>, around prose.
_BULLET = re.compile(r"\s*(?:([-*•▪◦]\s+|[•▪◦])|(\(?\d{1,2}[.)、）](?!\d)\s*))(\[[ xX]\]\s*)?")
_HEADING = re.compile(r"\s*(?:(#{1,6})\s+(.+)|\*\*([^*]{2,60})\*\*[:：]?\s*$|【(.{2,20})】\s*$)")
_OUTPUT = re.compile(
    r"""\s*(?:
      [>|│┃⎿⏺●$❯➜✓✔✗✘×⚠@]\s | [│┃⎿╭╰┌└├] | [{}\]<] | \[(?!Image|Pasted|[^]]*\]\() |
      [-=_*─━]{4} | // | /\* | \+ | @@ |
      \d+\s*[|│→] | E\s{3} | at\s\S+(?:\s\(|:\d) | File\s" | Traceback | \d{4}-\d\d-\d\d[T\s]\d | \d\d:\d\d:\d\d
    | \w+=\S+\s\w+=
    | (?:[\w.]*(?:Error|Exception|Warning)|(?i:error|warning|fatal|panic|hint|usage|remote))(?:\[\w+\]|\s[A-Z]+\d+)?:
    | (?:ERROR|WARN|WARNING|INFO|DEBUG|FAIL|FAILED|PASS|PASSED|Uncaught|npm\s(?:ERR|WARN|error|warn))\b
    | \S+[:(]\d+[:,)]\S*\s | \S+:\d+$ | \d+:\d+\s
    | (?:def|class|func|fn|const|var|import|from|return|assert|export|let)\s\S.*[=({;:]
    )""",
    re.VERBOSE,
)
_CODE_ENDING = re.compile(r"(?:[{}]|\);|[\w\])]\s=\s.*[;,)\]])\s*$")
_QUOTED = re.compile(
    r"""`[^`\n]*`|"[^"\n]{1,400}"|“[^”\n]*”|「[^」\n]*」|'(?<!\w')[^'\n]{1,200}'(?!\w)|https?://\S+"""
)
_ENDING = re.compile(
    r"[.!?。！？](?:(?<=[。！？])[。！？]*"
    r"|(?!(?<=/\.)\.\.)(?<!/\.\.)(?<!/\.\.\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\betc\.)(?<!\bvs\.)[.!?]*[*_)]*"
    r"(?=\s|$|[\u3400-\u9fff]))"
)
_PASTE_FOLLOWS = re.compile(
    r"(?i)\b(?=[isptfh])(?:i (?:also )?(?:got|get|see)|shows?|says|said|prints|this|following"
    r"|here is|here's|there is)\b[^:]{0,30}"
    r"\b(?:error|warning|feedback|comment|finding|review|output|log|response|reply)s?\b[^:]{0,40}:(?!//)"
    r"|\b(?:says|said|prints|failed)\s?:|(?:报错|错误|提示|日志|输出)(?:如下|信息)?[:：]"
)


class Sentence(NamedTuple):
    text: str  # Word for word, without its bullet.
    heading: str = ""  # The heading or lead-in that it stands under.
    item: str = ""  # For the first sentence of a list item: "bullet", "number", "open" or "ticked". Or "heading".
    listed: bool = False  # It lies in a list item.
    depth: int = 0  # A heading's level, or an item's indentation.
    pasted: bool = False  # It lies in the paragraph that "I got this warning:" brings in.


def sentences(text: str) -> list[Sentence]:
    if len(text) > MAX_READ_CHARS:
        text = f"{text[: MAX_READ_CHARS // 2]}\n\n{text[-MAX_READ_CHARS // 2 :]}"
    found: list[Sentence] = []
    heading = lead_in = ""
    pasted = False
    for block in _blocks(text):
        if title := _HEADING.match(block):
            heading = (title[2] or title[3] or title[4]).strip()
            lead_in = ""
            found.append(Sentence(heading, heading, "heading", depth=len(title[1] or "#######")))
            continue
        bullet = _BULLET.match(block)
        body = block[bullet.end() :] if bullet else block
        item = _item(bullet)
        depth = len(block) - len(block.lstrip())
        lead_in = lead_in if bullet else ""
        for part in split(body):
            pasted = pasted or ((":" in part or "：" in part) and bool(_PASTE_FOLLOWS.search(part)))
            found.append(Sentence(part, lead_in or heading, item, bool(bullet), depth, pasted))
            item = ""
        pasted = pasted and body.endswith((":", "："))
        if not bullet and found and body.rstrip("* ").endswith((":", "：")):
            lead_in = found[-1].text
    return found


def split(paragraph: str) -> Iterator[str]:
    start = 0
    for end in [*(match.end() for match in _ENDING.finditer(veiled(paragraph))), len(paragraph)]:
        if 1 < len(part := paragraph[start:end].strip()) <= MAX_SENTENCE_CHARS:
            yield part
        start = end


def veiled(text: str) -> str:
    """`text` at the same length, with whatever it quotes blanked out, so that only its own words are read."""
    if text.isascii() and not ("`" in text or '"' in text or "'" in text or "://" in text):
        return text
    return _QUOTED.sub(lambda quoted: "x" * len(quoted[0]), text)


def _item(bullet: re.Match[str] | None) -> str:
    if not bullet:
        return ""
    if bullet[3]:
        return "open" if bullet[3].startswith("[ ") else "ticked"
    return "number" if bullet[2] else "bullet"


def _blocks(text: str) -> Iterator[str]:
    """Each line of prose, with the lines that it was wrapped onto."""
    block = last = ""
    for line in _prose_lines(text):
        if block and line and _continues(last, line):
            block = f"{block}\n{line}"
        else:
            if block:
                yield block
            block = line
        last = line
    if block:
        yield block


def _continues(last: str, line: str) -> bool:
    if (
        len(last) < _WRAPPED_CHARS
        or last[-1] in ".!?:。！？："
        or last[0] == "#"
        or _BULLET.match(line)
    ):
        return False
    return len(last) < 3 * _WRAPPED_CHARS and (
        line.lstrip()[0].islower() or line[0] in " `(" or last[-1] == ","
    )


def _prose_lines(text: str) -> Iterator[str]:
    """Other lines come as empty ones."""
    closing = ""
    in_diff = False
    for raw in text.split("\n"):
        line = raw.rstrip().rstrip("\\").rstrip()
        in_diff = line.startswith(("@@ ", "diff --git")) or (in_diff and raw[:1] in "+- \\")
        if "<" in line and not (closing or _PASTED_TAG.match(line)):
            line = _WRAPPER.sub("", line).rstrip()
        if closing:
            closing = "" if closing in line else closing
            line = ""
        elif fence := _FENCE.match(line):
            closing = "" if line.count(fence[1]) > 1 else fence[1]
            line = ""
        elif (tag := _PASTED_TAG.match(line)) and f"</{tag[1]}>" in text:
            closing = "" if f"</{tag[1]}>" in line else f"</{tag[1]}>"
            line = ""
        elif (
            in_diff
            or _OUTPUT.match(line)
            or (line[-1:] in "{};,)]" and _CODE_ENDING.search(line[-200:]))
        ):
            line = ""
        yield line
