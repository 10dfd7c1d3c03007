"""Every check that ran, and for which steps its result held."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from zlib import crc32

from msgspec import Struct

from sessions.effects import paths
from sessions.effects.check_tools import KINDS, Check, check_of, formats
from sessions.effects.file_kinds import is_ci_setting, is_test, language_of
from sessions.effects.programs import Invocation, read_runs
from sessions.model.events import Event, Rewound
from sessions.model.ledger import CheckKind, Evidence

MAX_REVERSIBLE_CHARS = 4000
MAX_REVIVED = (
    100  # Records. Without a limit, trying an edit and taking it back would cost more each time.
)
_SIGNS = {b"+": 1, b"-": -1}
STASHED = "with changes stashed"


class CheckRun(Struct, omit_defaults=True):
    evidence: Evidence
    run: str  # The command without its wrappers, for comparing.
    check: Check
    passed: int = 0  # Tests.
    ended: float | None = None
    failed_in: CheckKind | None = (
        None  # For a task that runs several kinds, where the output tells.
    )
    testless: bool = False  # A task whose whole output has been seen, with no word of tests.
    aside: bool = False  # It decides nothing: it ran with changes stashed, or a formatter has mended what it found.
    stale_path: str = ""
    held: list[
        tuple[int, int]
    ] = []  # Closed spans of steps in which it was fresh; the end is not included.
    fresh_from: int = 0

    @property
    def fresh(self) -> bool:
        return self.evidence.stale_at is None

    def held_at(self, step: int) -> bool:
        spans = bisect_right(self.held, step, key=lambda span: span[0])
        return (self.fresh and self.fresh_from <= step) or (
            spans > 0 and step < self.held[spans - 1][1]
        )

    @property
    def scope(self) -> str:
        """The same for records that depend on the same files."""
        return (
            f"{self.evidence.folder} {self.evidence.about} {self.check.language} {self.check.place}"
        )

    def depends_on(self, path: str) -> bool:
        folder = self.evidence.folder
        if paths.is_absolute(path) != paths.is_absolute(folder) and "$" not in folder + path:
            return False  # One is inside the session's folder and the other is not.
        if (
            paths.is_absolute(path)
            and "$" not in folder + path
            and not paths.is_within(path, folder)
        ):
            return False
        if is_ci_setting(path) and self.check.place not in ("CI", "act"):
            return False
        language = language_of(path)
        if (
            language
            and self.check.language
            and language != self.check.language
            and language != "native"
        ):
            return False
        return not (self.evidence.about == ["build"] and is_test(path))

    def may_cover(self, kind: CheckKind) -> bool:
        return kind in self.evidence.about or not (
            self.check.about or (kind == "tests" and self.testless)
        )


class Records(Struct):
    all: list[CheckRun] = []
    fresh: dict[
        str, list[int]
    ] = {}  # Indexes into `all`, by scope, in the order of becoming fresh.
    by_kind: dict[CheckKind, list[int]] = {}
    steps: dict[str, int] = {}  # By key: the steps that a rewind may name.
    last_change: int = 0
    revision: int = 0
    fingerprint: int = (
        0  # Of the edits so far: a line that is added and removed again leaves no trace.
    )
    checked: dict[int, int] = {}  # The last step that ran a check, by the fingerprint then.

    def add(self, record: CheckRun) -> None:
        record.fresh_from = record.evidence.step
        self.checked[self.fingerprint] = record.evidence.step
        if not record.check.about and not record.testless:
            record.testless = any(
                each.testless and each.run == record.run for each in self.all[-50:]
            )
        self.fresh.setdefault(record.scope, []).append(len(self.all))
        for kind in record.evidence.about:
            self.by_kind.setdefault(kind, []).append(len(self.all))
        self.all.append(record)
        self.revision += 1

    def latest(self, since: int = 0, kind: CheckKind | None = None) -> Iterator[CheckRun]:
        for record in (
            map(self.all.__getitem__, reversed(self.by_kind.get(kind, [])))
            if kind
            else reversed(self.all)
        ):
            if record.evidence.step < since:
                return
            yield record

    def change(self, path: str, step: int, diff: str) -> None:
        """An edit that takes earlier ones back, as after trying out a test, revives the results from before them."""
        self.last_change = step
        if self.all:
            for scope in [
                scope for scope, group in self.fresh.items() if self.all[group[0]].depends_on(path)
            ]:
                self._expire(self.fresh.pop(scope), step, path)
            self.fingerprint += _weight(path, diff) or step
            if self.fingerprint in self.checked:
                self._go_back(self.checked[self.fingerprint], step)

    def reformat(self) -> None:
        """A formatter ran, which settles the complaints of a format check."""
        for record in self.all[-10:]:
            if (
                record.evidence.outcome == "failed"
                and record.evidence.about == ["lint"]
                and formats(record.run)
            ):
                record.aside = True
                self.revision += 1

    def rewind(self, event: Event, rewound: Rewound, harmless: bool) -> None:
        """Results for the code that is back hold again. All others lapse, unless the rewind was `harmless`."""
        moment = self.steps.get(rewound.same_as_after)
        undone = self.steps.get(rewound.undoes)
        if moment is None and undone is not None and self.last_change <= undone:
            moment = undone - 1
        if moment is not None or not harmless:
            self._go_back(moment or 0, event.step)
            self.last_change = event.step
            self.checked.clear()

    def _go_back(self, moment: int, step: int) -> None:
        for group in self.fresh.values():
            while group and self.all[group[-1]].fresh_from > moment:
                self._expire([group.pop()], step, "")
        self.fresh = {scope: group for scope, group in self.fresh.items() if group}
        end = bisect_right(self.all, moment, key=lambda record: record.evidence.step)
        for index in range(max(end - MAX_REVIVED, 0), end):
            record = self.all[index]
            if not record.fresh and record.held_at(moment):
                record.evidence.stale_at = None
                record.stale_path = ""
                record.fresh_from = step
                self.fresh.setdefault(record.scope, []).append(index)
        self.revision += 1

    def _expire(self, indexes: Sequence[int], step: int, path: str) -> None:
        for record in (self.all[index] for index in indexes):
            record.evidence.stale_at = step
            record.stale_path = path
            record.held.append((record.fresh_from, step))
        self.revision += 1


def _weight(path: str, diff: str) -> int:
    if len(diff) > MAX_REVERSIBLE_CHARS:
        return 0
    seed = crc32(path.encode(errors="replace"))
    lines = diff.encode(errors="replace").split(b"\n")
    return sum(_SIGNS[line[:1]] * crc32(line[1:], seed) for line in lines if line[:1] in _SIGNS)


def recall(evidence: Sequence[Evidence]) -> Records:
    """A finished ledger's evidence, in the form that can be judged."""
    records = Records()
    for each in evidence:
        run = next(iter(read_runs(each.command)), Invocation(each.command, []))
        check = check_of(run) or Check(tuple(each.about))
        records.add(CheckRun(each, run.text, check, aside=each.where.endswith(STASHED)))
    return records


def kinds_shown(check: Check, shown: Sequence[CheckKind | None]) -> list[CheckKind]:
    """What a check was about: by its name, and for a project's task also by its output."""
    return [kind for kind in KINDS if kind in check.about or (check.task and kind in shown)]
