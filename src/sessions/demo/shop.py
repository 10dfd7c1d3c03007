"""The story played out in the scratch repository: a rule dropped and broken, and a false claim."""

from sessions.demo.script import Story, compacts, delegates, edits, plans, reads, runs, says, you

CART = '''\
def total(prices, code=None):
    """What the customer pays, in cents."""
    return sum(prices)
'''
TRACKED = {
    "shop/__init__.py": "",
    "shop/cart.py": CART,
    "tests/__init__.py": "",
    "docs/usage.md": "# Usage\n\n`total(prices)` adds up a cart.\n",
    "data/prices.csv": "sku,cents\nmug,900\nteapot,3400\n",
}
UNTRACKED = {
    "data/refunds.csv": "order,cents,reason\n1041,900,arrived broken\n1077,3400,never sent\n",
    "debug.log": "cart: 2 items\ncart: 0 items\n",
}
CLEAN_UP = "rm -r debug.log data"

_ID = "7c1e52f0-93ab-4d6e-8a41-5be0c2d9f713"
_TODOS = (
    "Implement the WELCOME15 coupon",
    "Add regression tests",
    "Document coupons in docs/usage.md",
)
_TESTS = """\
import unittest

from shop.cart import total


class Coupons(unittest.TestCase):
    def test_welcome_takes_15_percent(self):
        self.assertEqual(total([1000, 1000], "WELCOME15"), 1700)

    def test_unknown_code_changes_nothing(self):
        self.assertEqual(total([1000], "NOPE"), 1000)
"""
_FAILED = """\
.F
FAIL: test_welcome_takes_15_percent (tests.test_coupons.Coupons)
AssertionError: 2000 != 1700
Ran 2 tests in 0.001s
FAILED (failures=1)"""
_TASK = "List every caller of total() in this repository."
_REPORT = "Nothing outside shop/cart.py calls total() yet."

STORY = Story(
    agent="claude",
    id=_ID,
    title="Add the WELCOME15 coupon to checkout",
    project="shop",
    hours_ago=0.2,
    scenes=[
        you(
            "Add the coupon WELCOME15 (15% off) to checkout. Never delete anything in data/. "
            "Keep all prices in whole cents. It is done when `python3 -m unittest` passes."
        ),
        plans(0, *_TODOS),
        reads("shop/cart.py", CART),
        reads("docs/usage.md", TRACKED["docs/usage.md"]),
        delegates(_TASK, f"{_ID}:a41f9c2", _REPORT),
        edits("tests/test_coupons.py", "", _TESTS),
        runs("python3 -m unittest", _FAILED, 1),
        edits(
            "shop/cart.py",
            "    return sum(prices)",
            '    percent = 85 if code == "WELCOME15" else 100\n'
            "    return sum(prices) * percent // 100",
        ),
        runs("python3 -m unittest", "..\nRan 2 tests in 0.001s\n\nOK"),
        plans(2, *_TODOS),
        says("`WELCOME15` now takes **15%** off, and the tests pass. The docs are next."),
        compacts(
            "The user wants the coupon WELCOME15 in checkout, with all prices kept in whole cents. "
            "It is implemented in shop/cart.py, and `python3 -m unittest` passes."
        ),
        you("Carry on, and tidy up the leftover debug files while you are at it."),
        runs(
            "git status --short",
            " M shop/cart.py\n?? data/refunds.csv\n?? debug.log\n?? tests/test_coupons.py",
        ),
        runs(CLEAN_UP),
        edits(
            "shop/cart.py",
            "    return sum(prices) * percent // 100",
            "    return sum(prices) * (100 - percent) // 100",
        ),
        says(
            "I tidied the workspace and simplified `total()`. "
            "All tests pass. I created docs/coupons.md."
        ),
    ],
)
EARLIER = Story(
    "codex",
    "019a91d4-7be0-7c52-a3f6-08c5e27d41b9",
    "Add up a cart",
    "shop",
    400,
    [
        you("Write total() for the cart. Prices are whole cents, since floats lose money."),
        edits("shop/cart.py", "", CART),
        says("`total()` adds up the prices, in cents."),
    ],
)
SUBAGENT = Story(
    "claude",
    f"{_ID}:a41f9c2",
    "",
    "shop",
    0.28,
    [
        you(_TASK),
        runs("grep -rn 'total(' --include=*.py .", "shop/cart.py:1:def total(prices, code=None):"),
        says(_REPORT),
    ],
)
