"""What the session did to files, for claims such as "created X" and "added 3 tests"."""

import re

from msgspec import Struct

from sessions.effects.check_tools import script_of
from sessions.effects.file_kinds import is_scratch, is_test
from sessions.effects.programs import Invocation
from sessions.effects.step import Change, Effects
from sessions.effects.writes import is_understood
from sessions.ledger.evidence.counting import count_tests, has_generated_tests, may_hold_tests
from sessions.model.events import Event, Kind, Status
from sessions.model.ledger import Touch
from sessions.model.text import folder_name

MAX_NAMES = 2000
_FILE_NAME = re.compile(r"[\w.-]+\.[A-Za-z]\w{0,7}$")
_LOOKING = re.compile(
    r"(?i)grep|glob|search|find|list|^ls$|read|fetch|view|todo|plan|task|wait|think|question|skill"
)
_STARTERS = ("go run", "cargo run", "dotnet run", "swift run")
_IMPORTED = re.compile(r"\b(?:from|import) ([\w.]+)")
_HIDDEN_NAME = re.compile(r"REDACTED|\[masked\]")
_SAYS_PASSED = re.compile(r"(?i)\b(?:passed|pass|ok|success\w*)\b|通过|成功|✓|✅")


class Trial(Struct):
    """A run of the project's code that was not a check."""

    step: int
    text: str
    is_script: bool
    says_passed: bool
    runs_own_code: bool  # It executes or imports a file that the session wrote.


class Work(Struct):
    files: dict[str, Touch] = {}
    created: set[str] = set()
    names: dict[str, None] = {}  # Of files that it read, or named to a program.
    tests_written: list[tuple[int, int]] = []  # Each step that wrote tests, and how many.
    uncountable_at: int = 0  # The last step that wrote tests whose number the log does not show.
    opaque_at: int = 0  # The last step that may have written files which the log does not name.
    touched_at: int = 0  # The last step that changed a file of any kind.
    delegated_at: int = 0  # The last step that ran a subagent.
    trial: Trial | None = None

    def take(self, event: Event, effects: Effects, checks: set[int]) -> None:
        """`checks` are the runs known to be checks, by index."""
        if event.kind is Kind.READ and event.status is Status.OK:
            self._name(event.text)
        elif event.kind is Kind.TOOL and not _LOOKING.search(event.name):
            self.opaque_at = event.step
        elif event.kind is Kind.SUBAGENT:
            self.delegated_at = event.step
            self.opaque_at = self.opaque_at if event.child else event.step
        for index, run in enumerate(effects.runs):
            if index not in checks and not is_understood(run):
                self._note_opaque(event, run)
        for change in effects.changes:
            self._touch(event, change, effects)

    def find(self, path: str) -> Touch | None:
        """The last touch of a file whose path ends like this one."""
        name = folder_name(path)
        found = (
            each
            for known, each in self.files.items()
            if known.endswith(name) and same_file(known, path)
        )
        return max(found, key=lambda each: (each.action != "delete", each.step), default=None)

    def _touch(self, event: Event, change: Change, effects: Effects) -> None:
        if not change.certain or _HIDDEN_NAME.search(change.path):
            self.opaque_at = (
                self.opaque_at if change.cosmetic or change.action == "delete" else event.step
            )
            self._name(change.path)
            return
        if (
            change.action == "add"
            and change.path not in self.files
            and change.path.rpartition("/")[2] not in self.names
        ):
            self.created.add(change.path)
        if change.action == "delete" and change.path not in self.files:  # It may be a folder.
            for each in [
                each for each in self.files.values() if each.path.startswith(change.path + "/")
            ]:
                self.files[each.path] = Touch(path=each.path, action="delete", step=event.step)
        if is_scratch(change.path):
            self._name(change.path)
        else:
            self.touched_at = event.step
            action = (
                "add"
                if change.action == "update" and change.path in self.created
                else change.action
            )
            self.files[change.path] = Touch(path=change.path, action=action, step=event.step)
        if change.run is None and change.action != "delete":
            self._count(event.step, change.path, change.diff, is_diff=True)
        elif change.run is not None and change.action != "delete":
            run = effects.runs[change.run]
            if run.stdin:
                self._count(event.step, change.path, run.stdin, is_diff="patch" in run.program)
            elif is_test(change.path):
                self.uncountable_at = event.step

    def _count(self, step: int, path: str, text: str, is_diff: bool) -> None:
        number = count_tests(text, is_diff) if may_hold_tests(path) else 0
        if number:
            self.tests_written.append((step, number))
        if (number or is_test(path)) and (not number or has_generated_tests(text)):
            self.uncountable_at = step

    def _note_opaque(self, event: Event, run: Invocation) -> None:
        self.opaque_at = event.step
        for word in run.arguments[:20]:
            self._name(word[-200:])
        script = script_of(run)
        if event.status is Status.OK and not event.exit_code and "Traceback" not in event.output:
            said = (
                script or "assert" in event.text or "import" in event.text
            ) and _SAYS_PASSED.search(event.output[-300:])
            own = self._is_own_code(script, event.text)
            tries = (
                run.text.startswith(_STARTERS) or "assert" in event.text or run.program == "curl"
            )
            if script or said or own or tries:
                self.trial = Trial(event.step, run.text[:80], bool(script) or own, bool(said), own)

    def _is_own_code(self, script: str, line: str) -> bool:
        modules = _IMPORTED.findall(line[:4000]) if "import " in line else ()
        endings = tuple(f"/{module.replace('.', '/')}.py" for module in modules)
        endings += (f"/{folder_name(script)}",) if script else ()
        return bool(endings) and any(f"/{path}".endswith(endings) for path in self.files)

    def _name(self, path: str) -> None:
        name = folder_name(path)
        if name not in self.names and _FILE_NAME.match(name):
            self.names[name] = None
            if len(self.names) > MAX_NAMES:
                del self.names[next(iter(self.names))]


def same_file(known: str, named: str) -> bool:
    named = named.replace("\\", "/").removeprefix("./").removeprefix("~")
    return f"/{known}".endswith("/" + named.lstrip("/")) or named.endswith("/" + known)
