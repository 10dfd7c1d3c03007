"""The figures in words, for the command and the app alike."""

from sessions.audit.figures import Figures, Latency, Recovery, Share, Trace
from sessions.model.text import counted, rounded
from sessions.views.usage import dollars

NOTHING = "-"
LABELS = {
    "retained": "constraints retained",
    "lost": "open items lost",
    "repeated": "work repeated",
    "false green": "false-green rate",
    "recovery": "recovery latency",
    "conflicts": "summary conflicts",
    "tokens": "tokens",
    "cost": "cost at list prices",
    "time": "active time",
}


def cells(figures: Figures) -> list[str]:
    """A cell for each of `LABELS`."""
    tokens = figures.cost.tokens
    return [
        _share(figures.constraints_retained),
        _share(figures.open_items_lost),
        _share(figures.work_repeated),
        _share(figures.false_green),
        _latency(figures.recovery_latency),
        _share(figures.summary_conflicts),
        rounded(tokens) if tokens else NOTHING,
        dollars(figures.cost) or NOTHING,
        duration(figures.active_seconds) if figures.active_seconds else NOTHING,
    ]


def traces(figures: Figures) -> list[list[Trace]]:
    """The steps behind each of `cells`."""
    return [
        figures.constraints_retained.steps,
        figures.open_items_lost.steps,
        figures.work_repeated.steps,
        figures.false_green.steps,
        [_recovery(boundary) for boundary in figures.recovery_latency.boundaries],
        figures.summary_conflicts.steps,
        [],
        [],
        [],
    ]


def _recovery(boundary: Recovery) -> Trace:
    outcome = "no edit or check followed"
    if boundary.productive_at:
        spent = f"{counted(boundary.calls, 'call')} and {duration(boundary.seconds)}"
        outcome = f"at work again at step {boundary.productive_at}, after {spent}"
    return Trace(boundary.session, boundary.step, f"{boundary.after}: {outcome}")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f}s"
    return f"{seconds / 60:.0f}m" if seconds < 5400 else f"{seconds / 3600:.1f}h"


def _share(share: Share) -> str:
    known = f"{share.count}/{share.of} {share.count / share.of:.0%}" if share.of else NOTHING
    return f"{known} +{share.unknown}?" if share.unknown else known


def _latency(latency: Latency) -> str:
    if latency.median_calls is None:
        return NOTHING
    return f"{counted(round(latency.median_calls), 'call')} {duration(latency.median_seconds or 0)}"
