"""Aider, which appends every chat to a Markdown file in the project, with no outcomes."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from sessions.indexers.base.agent import Agent, LaunchForms
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.reader import Reader, State
from sessions.indexers.base.recorder import local_seconds
from sessions.indexers.base.scan import Home, Scan, Source
from sessions.indexers.base.tools import search_replace_diff
from sessions.model.batch import Batch
from sessions.model.events import FileChange, Kind

HISTORY = ".aider.chat.history.md"
_HEADER = re.compile(rb"^# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)", re.MULTILINE)
_RESTORED = b"\n> Restored previous conversation history."
_BLOCK = re.compile(r"^(.+)\n(?:```.*\n)?(<{5,9} SEARCH\n(?s:.*?)^>{5,9} REPLACE)", re.MULTILINE)
_NOTE = re.compile(
    r"""
    Applied\ edit\ to\ (?P<edited>.+)
    | Running\ (?P<ran>.+)
    | (?:Main\ m|M)odel:\ (?P<model>\S+).*
    | Aider\ v(?P<version>\S+)
    | Tokens:\ (?P<sent>[\d.]+k?)\ sent,\ (?:.*?(?P<cached>[\d.]+k?)\ cache\ hit,\ )?
      .*?(?P<received>[\d.]+k?)\ received.*
    | (?P<commit>Commit\ [0-9a-f]{7,}\ .*)
    """,
    re.VERBOSE,
)
_BY_USER = re.compile(r"(?:!|/run |/test )(.+)")


class LatestChat(State):
    """Where the latest chat begins. Only that one is read again."""

    offset: int = 0
    line: int = 0
    header: bytes = b""


class ChatHistoryReader(Reader[LatestChat]):
    state_type = LatestChat

    def batches(self) -> Iterator[Batch]:
        with open(self.source.path, "rb") as file:
            file.seek(self.state.offset)
            if not (raw := file.read()).startswith(self.state.header):
                self.restart()
                file.seek(0)
                raw = file.read()
        base = self.state.offset
        line = self.state.line
        counted = 0
        for header, end in _chats(raw):
            start = header.start()
            line = line + raw.count(b"\n", counted, start)
            counted = start
            chat = raw[start : raw.rfind(b"\n", start, end) + 1]
            if b"\n#### " in chat:
                self.state.offset = base + start
                self.state.line = line
                self.state.header = header[0]
                self.attempt(self._tell, header[1].decode(), chat.decode(errors="replace"), line)
        self.state.sessions.clear()
        yield self.flush()

    def _tell(self, started: str, chat: str, first_line: int) -> None:
        folder = os.path.dirname(self.source.path)
        session_id = hashlib.blake2b(os.fsencode(f"{folder} {started}"), digest_size=8).hexdigest()
        writer = EventWriter(self.session(session_id), {}, time=local_seconds(started))
        writer.info.cwd = folder
        proposed = dict[str, list[str]]()
        lines = enumerate(chat.replace("\r\n", "\n").split("\n"), first_line + 1)
        for speaker, run in groupby(lines, lambda numbered: _speaker(numbered[1])):
            block = list(run)
            writer.line = next((number for number, text in block if text.strip()), None)
            if speaker == "person":
                _typed(writer, "\n".join(text[5:].rstrip() for _, text in block))
            elif speaker == "aider":
                for writer.line, text in block:
                    self.attempt(_noted, writer, text[2:].rstrip(), proposed)
            elif speaker == "header":
                writer.time = local_seconds(block[-1][1][-19:])
            elif reply := writer.say(Kind.REPLY, None, "\n".join(text for _, text in block)):
                proposed = defaultdict(list)
                for path, replacement in _BLOCK.findall(reply.text):
                    proposed[path.strip(" `*#:")].append(replacement)


def _chats(raw: bytes) -> list[tuple[re.Match[bytes], int]]:
    """Each chat's header and end. A launch that restores the history continues the last chat."""
    headers = list(_HEADER.finditer(raw))
    chats = list[tuple[re.Match[bytes], int]]()
    for header, end in zip(
        headers, [*(header.start() for header in headers[1:]), len(raw)], strict=False
    ):
        restored = chats and raw.find(_RESTORED, header.start(), end) > 0
        chats.append((chats.pop()[0] if restored else header, end))
    return chats


def _speaker(line: str) -> str:
    """A reply may have lines that begin like the others, but not with their two trailing spaces."""
    if line.endswith("  "):
        if line.startswith("#### "):
            return "person"
        return "aider" if line.startswith(">") else "model"
    return "header" if line.startswith("# aider chat started at ") else "model"


def _typed(writer: EventWriter, text: str) -> None:
    if command := _BY_USER.match(text):
        writer.put(Kind.COMMAND, None, command[1], by_user=True)
    elif text != "<blank>":
        writer.prompt(None, text)


def _noted(writer: EventWriter, text: str, proposed: dict[str, list[str]]) -> None:
    note = _NOTE.fullmatch(text)
    if note is None:
        return
    if path := note["edited"]:
        blocks = "\n".join(proposed.get(path, ()))
        created = blocks.partition("\n")[2].startswith("=====")
        writer.put(
            Kind.EDIT,
            None,
            path,
            changes=[FileChange(path, "add" if created else "update", search_replace_diff(blocks))],
        )
    elif note["ran"]:
        writer.put(Kind.COMMAND, None, note["ran"])
    elif note["commit"]:
        writer.put(Kind.NOTICE, None, note["commit"], name="commit")
    elif note["sent"]:
        sent, cached, received = (
            _count(note[name] or "0") for name in ("sent", "cached", "received")
        )
        writer.spend(whole_input=sent, cache_read=cached, output=received)
    writer.info.model = note["model"] or writer.info.model
    writer.info.version = note["version"] or writer.info.version


def _count(rounded: str) -> int:
    return round(float(rounded.removesuffix("k")) * (1000 if rounded.endswith("k") else 1))


def roots(home: Home) -> list[str]:
    return [home.folder("AIDER_CHAT_HISTORY_FILE", HISTORY)]


def find(root: str, scan: Scan) -> Iterator[Source]:
    in_projects = (os.path.join(folder, HISTORY) for folder in scan.projects(HISTORY))
    for path in {root, *in_projects}:
        scan.watch(path)
        if os.path.isfile(path):
            yield Source(os.path.realpath(path), os.path.realpath(path))


AGENT = Agent(
    "aider",
    "Aider",
    roots=roots,
    find=find,
    read=ChatHistoryReader.read,
    tested="program",
    # It takes no first prompt, so the text is in its context instead.
    launch=LaunchForms(("aider", "--read", "{file}")),
    resume=("aider", "--restore-chat-history"),
    rule_files=(),
)
