"""A bar for each day's cost, stacked by agent. Where the days do not fit, a bar holds several."""

import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import date

from rich.text import Text

from sessions.costs.report import Charge
from sessions.model.text import rounded
from sessions.tui.widgets.text import joined, spread
from sessions.views.listing import agent_tone

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS_CELLS = 8
_WIDEST_BAR = 8

Stack = dict[str, float]  # By agent.


def chart(charges: list[Charge], since: float | None, width: int, height: int) -> list[Text]:
    """A chart of dollars by day, or of tokens if nothing has a price."""
    is_priced = any(charge.cost.dollars for charge in charges)
    by_day = _by_day(charges, is_priced)
    if not by_day:
        return [Text(), Text("No model calls in this period.", "muted"), Text()]
    first = min(by_day) if since is None else min(date.fromtimestamp(since), *by_day)
    last = max(by_day) if since is None else max(date.today(), *by_day)
    room = max(width - _AXIS_CELLS - 1, 1)
    days = (last - first).days + 1
    span = math.ceil(days / room)
    if 1 < span < 7:
        span = 7
    stacks: list[Stack] = [defaultdict(float) for _ in range(math.ceil(days / span))]
    for day, amounts in by_day.items():
        for agent, amount in amounts.items():
            stacks[(day - first).days // span][agent] += amount

    worded: Callable[[float], str] = _money if is_priced else _tokens
    top = max(sum(stack.values()) for stack in stacks) or 1
    pitch = min(room // len(stacks), _WIDEST_BAR)
    lines = []
    for level in reversed(range(height)):
        label = worded(top) if level == height - 1 else ""
        line = Text(f"{label:>{_AXIS_CELLS - 1}} │", "faint")
        for stack in stacks:
            block, tone = _block(stack, level, top / height)
            line.append(block * max(pitch - 1, 1), tone)
            line.append(" " if pitch > 1 else "")
        lines.append(line)
    dates = (
        spread(_day(first), _day(last), pitch * len(stacks))
        if pitch * len(stacks) > 24
        else _day(first)
    )
    agents = sorted({agent for stack in stacks for agent in stack})
    legend = joined([Text(f"■ {agent}", agent_tone(agent)) for agent in agents], "  ")
    unit = Text("a bar is one day" if span == 1 else f"a bar is {span} days", "faint")
    margin = " " * (_AXIS_CELLS + 1)
    return [
        *lines,
        Text.assemble(margin, dates),
        spread(Text.assemble(margin, legend), unit, width),
    ]


def _by_day(charges: list[Charge], is_priced: bool) -> dict[date, Stack]:
    by_day: dict[date, Stack] = defaultdict(lambda: defaultdict(float))
    for charge in charges:
        amount = charge.cost.dollars if is_priced else charge.cost.tokens
        with suppress(ValueError):  # A log's clock may be beyond the calendar.
            if amount:
                by_day[date.fromisoformat(charge.day)][charge.agent] += amount
    return by_day


def _block(stack: Stack, level: int, per_level: float) -> tuple[str, str]:
    """One cell of a bar, in the colour of the agent that fills most of it."""
    low = level * per_level
    high = low + per_level
    shares = {}
    base = 0.0
    for agent in sorted(stack):
        shares[agent] = min(base + stack[agent], high) - max(base, low)
        base += stack[agent]
    if base <= low:
        return " ", ""
    eighths = round(8 * min((base - low) / per_level, 1))
    if level == 0:
        eighths = max(eighths, 1)
    return _EIGHTHS[eighths], agent_tone(max(shares, key=shares.__getitem__))


def _day(day: date) -> Text:
    return Text(f"{day.day} {day:%b %Y}", "faint")


def _money(amount: float) -> str:
    return f"${amount:,.0f}" if amount >= 10 else f"${amount:.2f}"


def _tokens(amount: float) -> str:
    return rounded(round(amount))
