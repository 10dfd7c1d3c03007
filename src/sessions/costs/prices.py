"""List prices in dollars per million tokens: the config's, else those that come with genai-prices.

The library's table is used as installed. Nothing is fetched.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import cache

from genai_prices.data_snapshot import get_snapshot
from genai_prices.types import ModelInfo, TieredPrices

from sessions import settings
from sessions.store.usage import Usage

_MILLION = 1_000_000
# Our name for each count, and the library's for its price.
_PRICE_KEYS = {
    "input": "input_mtok",
    "cache_read": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
    "cache_write_1h": "cache_write_1h_mtok",
    "output": "output_mtok",
}
# A count with no price of its own costs what this one does.
_PRICED_AS = {"cache_read": "input", "cache_write": "input", "cache_write_1h": "cache_write"}

Price = Decimal | TieredPrices | None


class Prices:
    def __init__(self) -> None:
        self._configured = settings.load().prices

    def dollars(self, usage: Usage) -> float | None:
        """The cost, or None if the model has no price. The calls must all lie in one tier."""
        rates = {
            name: _in_tier(price, usage.context)
            for name, price in _listed(usage.model, usage.time).items()
            if price is not None
        }
        rates |= self._overrides(usage.model)
        if "input" not in rates or "output" not in rates:
            return None
        for name, stand_in in _PRICED_AS.items():
            rates.setdefault(name, rates[stand_in])
        return sum(rate * int(getattr(usage, name)) for name, rate in rates.items()) / _MILLION

    def tiers(self, usage: Usage) -> set[int]:
        """The sizes of context above which its model costs more."""
        prices = _listed(usage.model, usage.time).values()
        tiered = [price for price in prices if isinstance(price, TieredPrices)]
        return {tier.start for price in tiered for tier in price.tiers}

    def _overrides(self, model: str) -> Mapping[str, float]:
        """The entry with the model's exact name, else the first pattern that matches it."""
        patterns = [pattern for pattern in self._configured if fnmatchcase(model, pattern)]
        for name in (model, *patterns):
            if name in self._configured:
                return {str(count): rate for count, rate in self._configured[name].items()}
        return {}


def _listed(model: str, moment: float) -> dict[str, Price]:
    """The prices as they were at that moment."""
    info = _model_info(model)
    if info is None:
        return {}
    try:
        then = datetime.fromtimestamp(moment, UTC)
    except (OverflowError, OSError, ValueError):
        then = datetime.now(UTC)
    prices = info.get_prices(then)
    return {name: getattr(prices, key) for name, key in _PRICE_KEYS.items()}


@cache
def _model_info(model: str) -> ModelInfo | None:
    """Routers and clouds put their own names first, as in `anthropic/…` and `us.anthropic.…`."""
    bare = model.rpartition("/")[2]
    provider = "aws" if ".anthropic." in f".{bare}" else None
    try:
        return get_snapshot().find_provider_model(bare, None, provider, None)[1] if bare else None
    except LookupError:
        return None


def _in_tier(price: Decimal | TieredPrices, context: int) -> float:
    if not isinstance(price, TieredPrices):
        return float(price)
    reached = [tier.price for tier in price.tiers if context > tier.start]
    return float(reached[-1] if reached else price.base)
