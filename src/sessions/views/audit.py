"""The figures in words, for the command and the app alike."""

from sessions.audit.figures import Figures, Latency, Share, Trace
from sessions.model.text import counted, rounded

NOTHING = "-"
LABELS = {
    "retained": "constraints retained",
    "lost": "open items lost",
    "repeated": "work repeated",
    "false green": "false-green rate",
    "recovery": "recovery latency",
    "conflicts": "summary conflicts",
    "tokens": "tokens",
    "time": "active time",
}


def cells(figures: Figures) -> list[str]:
    """One for each of `LABELS`."""
    tokens = figures.tokens.input + figures.tokens.cached + figures.tokens.output
    return [
        _share(figures.constraints_retained),
        _share(figures.open_items_lost),
        _share(figures.work_repeated),
        _share(figures.false_green),
        _latency(figures.recovery_latency),
        _share(figures.summary_conflicts),
        rounded(tokens) if tokens else NOTHING,
        duration(figures.active_seconds) if figures.active_seconds else NOTHING,
    ]


def traces(figures: Figures) -> list[list[Trace]]:
    """The steps behind each of `cells`."""
    recoveries = [
        Trace(
            each.session,
            each.step,
            f"{each.after}: at work again at step {each.productive_at}, "
            f"after {counted(each.calls, 'call')} and {duration(each.seconds)}"
            if each.productive_at
            else f"{each.after}: no edit or check followed",
        )
        for each in figures.recovery_latency.boundaries
    ]
    shares = (
        figures.constraints_retained,
        figures.open_items_lost,
        figures.work_repeated,
        figures.false_green,
    )
    return [*(share.steps for share in shares), recoveries, figures.summary_conflicts.steps, [], []]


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
