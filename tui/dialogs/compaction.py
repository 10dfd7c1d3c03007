"""A compaction: what the model kept, against what it lost."""

from functools import partial
from itertools import zip_longest

from rich.text import Text

from sessions.ledger.load import load_ledger
from sessions.model.events import Event
from sessions.model.ledger import Ledger
from sessions.model.session import Session
from sessions.model.summary import headline
from sessions.tui.dialogs.base import TextDialog
from sessions.tui.widgets.text import hanging, plain, spread, wrapped

_SIDE_BY_SIDE = 90
_LOST = (("dropped", "!", "bad"), ("unknown", "?", "accent"))
_HELD = (("kept", "✓", "good"), ("restored", "↺", "info"))


class CompactionDialog(TextDialog):
    def __init__(self, session: Session, event: Event) -> None:
        title = f"Step {event.step}: {headline(event)}"
        super().__init__(
            title, lambda history: partial(_lines, load_ledger(history, session), event)
        )


def _lines(ledger: Ledger, event: Event, width: int) -> list[Text]:
    half = width // 2 - 2 if width >= _SIDE_BY_SIDE else width
    lost, held = (_column(ledger, event.step, fates, half) for fates in (_LOST, _HELD))
    if half == width:
        lines = [*lost, *held]
    else:
        rows = zip_longest(lost, held, fillvalue=Text())
        lines = [Text.assemble(spread(left, Text(), half + 4), right) for left, right in rows]
    summary = (
        event.text
        or "The summary is encrypted or missing, so only what was kept word for word is known."
    )
    return [*lines, plain("SUMMARY", "heading"), *wrapped(summary, width, "muted")]


def _column(
    ledger: Ledger, step: int, fates: tuple[tuple[str, str, str], ...], width: int
) -> list[Text]:
    texts = {obligation.id: obligation for obligation in ledger.obligations}
    boundary = next(
        (compaction for compaction in ledger.compactions if compaction.step == step), None
    )
    lines = []
    for place, (fate, sign, tone) in enumerate(fates):
        owed = [
            texts[identifier] for identifier in getattr(boundary, fate, ()) if identifier in texts
        ]
        if owed or place == 0:
            lines.append(plain(f"{fate.upper()} {len(owed)}", "heading"))
            for obligation in owed:
                lines += hanging(
                    Text.assemble((f"{sign} ", tone), (f"{obligation.kind:11}", "faint")),
                    obligation.text,
                    width,
                    limit=4,
                )
            lines.append(Text())
    return lines
