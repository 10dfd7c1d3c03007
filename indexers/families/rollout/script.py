"""Finds the tool calls in a code-mode script. Nothing is run, so only literals are known."""

import re
from typing import Any

from sessions.indexers.base.records import loads

_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_LANDMARK = re.compile(
    rf"{_STRING}|//[^\n]*|\btools\.(?P<tool>\w+)\s*\(|\b(?:const|let|var)\s+(?P<name>\w+)\s*=",
    re.DOTALL,
)
_TOKEN = re.compile(rf"\s*(?:String\.(raw))?({_STRING}|[\w$.-]+|\S)", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


class _ComputedError(Exception):
    """The value is known only when the script runs."""


def calls_in(script: str) -> list[tuple[str, Any]]:
    """Each call's tool and argument. The argument is None where it is computed."""
    calls: list[tuple[str, Any]] = []
    names: dict[str, Any] = {}
    for landmark in _LANDMARK.finditer(script):
        if landmark["tool"]:
            calls.append((landmark["tool"], _Literal(script, landmark.end(), names).whole()))
        elif landmark["name"]:
            names[landmark["name"]] = _Literal(script, landmark.end(), names).whole()
    return calls


class _Literal:
    def __init__(self, script: str, place: int, names: dict[str, Any]) -> None:
        self._script = script
        self._place = place
        self._names = names
        self._raw = False

    def whole(self) -> Any:
        try:
            value = self._value(self._next())
            return None if self._script[self._place :].lstrip()[:1] in ("+", ".") else value
        except (_ComputedError, RecursionError):
            return None

    def _next(self) -> str:
        token = _TOKEN.match(self._script, self._place)
        if token is None:
            raise _ComputedError
        self._place = token.end()
        self._raw = bool(token[1])
        return token[2]

    def _value(self, token: str) -> Any:
        if token == "{":
            return self._object()
        if token == "[":
            return self._array()
        if len(token) > 1 and token[0] in "\"'`":
            return self._string(token)
        if not re.fullmatch(r"[\w$.-]+", token):
            raise _ComputedError
        return self._names[token] if token in self._names else loads(token.replace("_", ""))

    def _object(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        while (token := self._next()) != "}":
            name = token.strip("\"'")
            token = self._next()
            if token == ":":
                fields[name] = self._value(self._next())
                token = self._next()
            else:
                fields[name] = self._names.get(name)
            if token == "}":
                break
            if token != ",":
                raise _ComputedError
        return fields

    def _array(self) -> list[Any]:
        items = []
        while (token := self._next()) != "]":
            if token != ",":
                items.append(self._value(token))
        return items

    def _string(self, token: str) -> str | None:
        if token[0] == "`" and re.search(r"(?<!\\)\$\{", token):
            return None
        if self._raw:
            return token[1:-1]
        if token[0] == '"' and isinstance(text := loads(token), str):
            return text
        return _ESCAPE.sub(
            lambda escape: _ESCAPED.get(escape[1]) or _unescaped(escape[1]), token[1:-1]
        )


def _unescaped(escape: str) -> str:
    return str(loads(f'"\\{escape}"')) if len(escape) > 1 else escape.strip("\n")
