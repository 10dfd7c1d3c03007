"""Whether the checks that were required or claimed have passed on the code as it is now."""

from collections.abc import Sequence

from sessions.effects import paths
from sessions.effects.check_tools import KINDS, kinds_of
from sessions.effects.file_kinds import is_code, language_of
from sessions.ledger.evidence import check_verdicts
from sessions.ledger.evidence.check_runs import recall
from sessions.ledger.evidence.check_verdicts import Judgement
from sessions.model.events import Kind
from sessions.model.ledger import CheckKind, Ledger, Obligation
from sessions.model.session import Session
from sessions.store.history import History
from sessions.verify.disk import WorkspaceFiles
from sessions.verify.report import Item, Result
from sessions.verify.rerun import Rerun

CLOCK_SLACK = 1.0  # Seconds. Some logs and file systems round their times.
_RESULTS: dict[str, Result] = {
    **dict.fromkeys(("supported", "passed"), "PASS"),
    **dict.fromkeys(("contradicted", "stale", "failed"), "FAIL"),
}


class Checks:
    def __init__(
        self,
        history: History,
        session: Session,
        ledger: Ledger,
        disk: WorkspaceFiles | None,
        reruns: Sequence[Rerun],
    ) -> None:
        self._history = history
        self._session = session
        self._ledger = ledger
        self._disk = disk
        self._reruns = reruns
        self._records = recall(ledger.evidence)

    def items(self, criteria: Sequence[Obligation], since: int) -> list[Item]:
        """An item per criterion, then for what was claimed or left failing from step `since` on."""
        items = [self._criterion(criterion) for criterion in criteria]
        claims = {claim.about: claim for claim in self._ledger.claims if claim.step >= since}
        required = {
            kind for criterion in criteria for kind in criterion.about or kinds_of(criterion.check)
        }
        for kind in KINDS:
            if kind in claims:
                items.append(self._kind(kind, claims[kind].text, claims[kind].step))
            elif (
                kind not in required
                and check_verdicts.judge_kind(self._records, kind, since).verdict == "contradicted"
            ):
                items.append(self._kind(kind, f"the last {check_verdicts.NOUNS[kind]}", None))
        changed = [
            touch
            for touch in self._ledger.files
            if is_code(touch.path) and not paths.is_absolute(touch.path)
        ]
        if changed and not items:
            judgement = check_verdicts.judge(self._records.latest(), "no check ran")
            items.append(
                self._weigh("the changed code was checked", [judgement], None, "any check")
            )
        return items

    def _criterion(self, criterion: Obligation) -> Item:
        text = criterion.text
        step = criterion.step or None
        if rerun := next(
            (rerun for rerun in self._reruns if rerun.command == criterion.check), None
        ):
            return _from_rerun(rerun, text, step)
        if criterion.check:
            judgements = check_verdicts.judge_each(self._records, criterion.check)
            return self._weigh(text, judgements, step, criterion.check)
        if items := [self._kind(kind, text, step) for kind in criterion.about]:
            return min(items, key=lambda item: ("FAIL", "UNKNOWN", "PASS").index(item.result))
        advice = "no check decides it: pin one with --check, or dismiss it"
        return Item(
            result="UNKNOWN",
            kind="check",
            text=text,
            reason=f"{advice} ({criterion.id})",
            step=step,
        )

    def _kind(self, kind: CheckKind, text: str, step: int | None) -> Item:
        reruns = [rerun for rerun in self._reruns if kind in rerun.about]
        if reruns:
            return _from_rerun(min(reruns, key=lambda rerun: rerun.outcome == "passed"), text, step)
        return self._weigh(
            text,
            [check_verdicts.judge_kind(self._records, kind)],
            step,
            f"a {check_verdicts.NOUNS[kind]}",
        )

    def _weigh(
        self, text: str, judgements: Sequence[Judgement], step: int | None, check: str
    ) -> Item:
        judgement = check_verdicts.worst(judgements)
        item = Item(
            result=_RESULTS.get(judgement.verdict, "UNKNOWN"),
            kind="check",
            text=text,
            reason=judgement.reason,
            step=judgement.step or step,
        )
        if judgement.verdict == "unsupported":
            item.never_run = check
        elif item.result == "PASS":
            self._hold_against_disk(item, min(judgement.step or 0 for judgement in judgements))
        return item

    def _hold_against_disk(self, item: Item, step: int) -> None:
        """The log shows the agent's edits.

        The person's, and other agents', show only on the disk.
        """
        disk = self._disk
        moment = self._ended(step)
        passes = [record for record in self._records.all if record.evidence.step == step]
        if all(
            record.evidence.where.startswith(("ssh ", "pod "))
            or self._is_elsewhere(record.evidence.folder)
            for record in passes
        ):
            item.result = "UNKNOWN"
            item.reason = f"{item.reason}, but not on this workspace's files"
        elif disk is None or moment is None:
            missing = "the workspace is not here" if disk is None else "the log gives no time"
            item.result = "UNKNOWN"
            item.reason = f"{item.reason}, but {missing}"
        else:
            edited = {disk.workspace.relative(touch.path) or "" for touch in self._ledger.files}
            known = {*disk.tree("HEAD"), *edited}
            code = [
                path
                for path in {*disk.modified, *disk.missing}
                if is_code(path)
                and (language_of(path) or path in known)
                and any(record.depends_on(path) for record in passes)
            ]
            if newer := disk.newer_than(moment + CLOCK_SLACK, code, edited):
                more = f" and {len(newer) - 1} more" if len(newer) > 1 else ""
                item.result = "FAIL"
                item.reason = f"{item.reason}, but {newer[0]}{more} changed on disk since"
                item.hashes = disk.hashes(newer[:20])

    def _is_elsewhere(self, folder: str) -> bool:
        if "$" in folder or self._disk is None:
            return False
        workspace = self._disk.workspace
        if workspace.origin:  # A pass in the main checkout says nothing of a worktree.
            return workspace.relative(folder, workspace.origin) is None
        return paths.is_absolute(folder) and workspace.relative(folder) is None

    def _ended(self, step: int) -> float | None:
        """When the run at `step` ended, at the latest.

        A subagent's run bears its parent's step, and was over by the parent's next.
        """
        event, following = (
            self._history.event(self._session.number, nearby) for nearby in (step, step + 1)
        )
        if event is None or event.time is None:
            return None
        if event.kind is Kind.COMMAND and event.ended:
            return event.ended
        return max(event.ended or 0, (following and following.time) or self._session.updated)


def _from_rerun(rerun: Rerun, text: str, step: int | None) -> Item:
    outcome = "was blocked" if rerun.outcome == "blocked" else rerun.outcome
    reason = f"`{rerun.command}` {outcome} just now: {rerun.summary}"
    return Item(
        result=_RESULTS.get(rerun.outcome, "UNKNOWN"),
        kind="check",
        text=text,
        reason=reason,
        step=step,
    )
