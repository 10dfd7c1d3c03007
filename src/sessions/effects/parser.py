"""Splits a shell line into commands. It never fails: logs hold cut-off lines, and PowerShell too."""

import re

from msgspec import Struct

MAX_DEPTH = 12
MAX_TOKENS = 4000  # A longer line is data, and only its start is read.
MAX_WORDS = 500

# The part of a word that holds no command substitution.
_PIECE = (
    r"""(?:@'\r?\n.*?\n'@|@"\r?\n.*?\n"@|[^\s;&|<>()'"\\`$]++|'[^']*+'|"(?:[^"\\$`]++|\\.|\$(?!\())*+"|\\[^\n]"""
    r"""|\$'(?:[^'\\]++|\\.)*+'|\$\{[^}\n$]{0,200}+\}|\$(?!\())++"""
)
_TOKEN = re.compile(
    r"(?:[^\S\n]++|[\\`]\r?\n)*+(?:"
    r"(?P<plain>(?:[^\s;&|<>()'\"\\`$#]++ ++)++)"  # Several bare words at once, for speed.
    r"|(?P<ending>&&|\|\||\|&?|;;?|\n|&(?!>))"
    r"|(?P<redirect>[0-9*&]?(?:<<<|<<-?|>>|[<>]&|>\||[<>](?!\()))"
    r"|(?P<comment>#[^\n]*+)"
    r"|(?P<bracket>[()])"
    rf"|(?P<word>{_PIECE})(?![\"`$(])"
    r"|(?P<other>.))",
    re.DOTALL,
)
_WORD_PIECE = re.compile(_PIECE, re.DOTALL)
_QUOTED_PIECE = re.compile(r"""(?:[^"\\$]++|\\.|\$(?!\())*+""", re.DOTALL)
_FLAT_BRACKETS = re.compile(r"\((?:[^()]++|\([^()]*+\))*+\)")
_QUOTES = str.maketrans("", "", "'\"\\")


class Command(Struct, gc=False):
    words: list[str]  # As written, with their quotes.
    ending: str = ""  # The operator after it.
    outputs: tuple[tuple[str, str], ...] = ()  # Each redirection's operator and target.
    stdin: str = ""  # A here-document or here-string.
    group: "list[Command] | None" = None  # A subshell, in place of words.
    substitutions: "tuple[list[Command], ...]" = ()

    def __bool__(self) -> bool:
        return bool(self.words or self.group or self.outputs or self.stdin)


def parse(line: str) -> list[Command]:
    return _Parser(line).commands(0)


class _Parser:
    def __init__(self, line: str) -> None:
        self.line = line
        self.at = self.tokens = 0
        self.awaited: list[tuple[Command, str]] = []  # Here-documents that start after this line.

    def commands(self, depth: int) -> list[Command]:
        """Up to the bracket that closes this depth."""
        found: list[Command] = []
        command = Command([])
        while self.tokens < MAX_TOKENS and (token := _TOKEN.match(self.line, self.at)):
            self.tokens += 1
            kind = token.lastgroup or ""
            text = token[kind]
            self.at = token.end()
            if kind == "plain":
                command.words += text.split()[:MAX_WORDS]
            elif kind == "word" and not command.words and text.startswith(("@'", '@"')):
                command.stdin = text[2:-2]  # PowerShell's here-string.
            elif kind == "word":
                command.words.append(text)
            elif kind == "ending":
                if command:
                    command.ending = text
                    found.append(command)
                    command = Command([])
                if text == "\n" and self.awaited:
                    self._read_documents()
            elif kind == "redirect":
                self._redirect(command, text, depth)
            elif kind == "other":
                self.at = token.start(kind)
                command.words.append(self._word(command, depth))
            elif text == "(" and depth < MAX_DEPTH:
                command.group = self.commands(depth + 1)
            elif text == ")":
                if depth:
                    break
                command = Command([])  # A pattern of a `case`.
        if command:
            found.append(command)
        return found

    def _redirect(self, command: Command, operator: str, depth: int) -> None:
        while self.line.startswith((" ", "\t"), self.at):
            self.at += 1
        if self.line[self.at : self.at + 1] in "\n;&|)":
            return
        target = self._word(command, depth)
        if operator.endswith("<<<"):
            command.stdin = target.strip("'\"")
        elif "<<" in operator:
            self.awaited.append((command, target.translate(_QUOTES)))
        elif ">" in operator and not (
            operator.endswith("&") and (target.isdigit() or target == "-")
        ):
            command.outputs += ((operator, target),)

    def _word(self, command: Command, depth: int) -> str:
        """A word of any shape. Always moves on by at least one character."""
        line = self.line
        start = self.at
        while self.at < len(line):
            if piece := _WORD_PIECE.match(line, self.at):
                self.at = piece.end()
            if line.startswith(("$(", "<(", ">("), self.at):
                self._substitute(command, depth)
            elif line.startswith('"', self.at):
                self._quoted(command, depth)
            elif line.startswith(("`", "'"), self.at):
                self.at = line.find(line[self.at], self.at + 1) + 1 or len(line)
            elif self.at > start and (
                brackets := _FLAT_BRACKETS.match(line, self.at)
            ):  # `f()`, `list=(a b)`
                self.at = brackets.end()
            else:
                break
        self.at = max(self.at, start + 1)
        return line[start : self.at]

    def _quoted(self, command: Command, depth: int) -> None:
        self.at += 1
        while piece := _QUOTED_PIECE.match(self.line, self.at):
            self.at = piece.end()
            if not self.line.startswith("$(", self.at):
                break
            self._substitute(command, depth)
        self.at += 1

    def _substitute(self, command: Command, depth: int) -> None:
        if self.line.startswith("$((", self.at) and (
            sums := _FLAT_BRACKETS.match(self.line, self.at + 1)
        ):
            self.at = sums.end()
            return
        self.at += 2
        if depth < MAX_DEPTH:
            command.substitutions += (self.commands(depth + 1),)

    def _read_documents(self) -> None:
        for command, delimiter in self.awaited:
            start = end = self.at
            while (end := self.line.find(delimiter, end) if delimiter else -1) >= 0:
                first = self.line.rfind("\n", 0, end) + 1
                end = self.line.find("\n", end) + 1 or len(self.line)
                if self.line[first:end].strip() == delimiter:
                    command.stdin = self.line[start:first]
                    self.at = end
                    break
            else:
                command.stdin = self.line[start:]
                self.at = len(self.line)
        self.awaited = []
