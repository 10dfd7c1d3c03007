"""Tokens and dollars in words, for the commands and the app."""

from sessions.costs.model import Cost, Grouping
from sessions.model.text import from_home, one_line, rounded

ESTIMATE = "Dollars are estimates at list prices, not what a subscription bills."
NO_PRICE = "no price"
HEADS = ("input", "cache read", "cache write", "output", "cost")
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MODELS_NAMED = 4


def dollars(cost: Cost) -> str:
    """Such as "$12.40", with a plus if some of its tokens have no price."""
    if cost.dollars is None:
        return NO_PRICE if cost.tokens else ""
    amount = "<$0.01" if 0 < cost.dollars < 0.005 else f"${cost.dollars:,.2f}"
    return f"{amount}+" if cost.unpriced else amount


def cells(cost: Cost) -> list[str]:
    """A cell for each of `HEADS`."""
    counts = (cost.input, cost.cache_read, cost.cache_write, cost.output)
    return [*map(rounded, counts), dollars(cost)]


def label(cost: Cost, by: Grouping) -> str:
    if by == "project":
        return one_line(from_home(cost.key)) or "(no folder)"
    return one_line(cost.title or cost.key)


def footnotes(total: Cost) -> list[str]:
    if not total.unpriced:
        return [ESTIMATE]
    names = ", ".join(total.unpriced[:_MODELS_NAMED])
    if len(total.unpriced) > _MODELS_NAMED:
        names += f" and {len(total.unpriced) - _MODELS_NAMED} more"
    return [ESTIMATE, f"+ leaves out what has no price: {names}. Set `prices` in the config."]


def bar(share: float, width: int) -> str:
    """A bar that fills `share` of `width` cells. Any share above nothing shows."""
    eighths = max(round(share * width * 8), 1) if share > 0 else 0
    whole, rest = divmod(eighths, 8)
    return ("█" * whole + _EIGHTHS[rest]).rstrip()
