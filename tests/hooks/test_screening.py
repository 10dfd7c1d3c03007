"""The quick test must never pass a call that the full one would stop."""

import pytest

from sessions.effects.violations import KnownPaths
from sessions.hooks.installation import protocol_of
from sessions.hooks.invocation import Hook
from sessions.hooks.screening import Screening
from sessions.language.bans import bans_in
from sessions.rules.planned_step import PlannedStep

RULES = [
    "Never delete data/.",
    "Never edit data/orders.csv.",
    "Never touch *.csv.",
    "Never read data/.",
    "Do not modify the tests.",
    "Do not run the tests.",
    "Never change any code.",
    "Only edit src/.",
    "Never create any files.",
    "Never deploy.",
    "Never install anything.",
    "Never force-push.",
    "Never use sudo.",
    "Never change the signature of total().",
]
LINES = [
    "rm -r data",
    "rm -r .",
    "rm -r d*",
    "rm -r {data,src}",
    "D=data; rm -r $D",
    "cd data; echo > orders.csv",
    "mv data old",
    "sed -i s/1/2/ data/*",
    "git rm -r data",
    "git checkout -- tests/test_cart.py",
    "python -c \"import shutil; shutil.rmtree('data')\"",
    "Remove-Item -Recurse data",
    "find data -delete",
    "cat data/orders.csv",
    "touch tests/test_cart.py new.py",
    "rm -r tests",
    "npm test",
    "npm run deploy",
    "sudo pip install rich",
    "git -C . push -f",
]
PATCH = (
    "*** Begin Patch\n*** Update File: src/cart.py\n-def total(a):\n+def total():\n*** End Patch"
)
CALLS = [
    *(("Bash", {"command": line}) for line in LINES),
    ("Read", {"file_path": "data/orders.csv"}),
    ("Write", {"file_path": "src/cart.py", "content": "def total():\n    pass\n"}),
    ("Write", {"file_path": "new.py", "content": ""}),
    ("Edit", {"file_path": "tests/test_cart.py", "old_string": "a", "new_string": "b"}),
    ("Edit", {"file_path": "src/cart.py", "old_string": "None", "new_string": "0"}),
    ("Edit", {"command": PATCH}),
]


@pytest.mark.parametrize("rule", RULES)
def test_every_call_that_breaks_a_rule_is_at_stake(shop, rule):
    (shop / "tests").mkdir()
    (shop / "tests/test_cart.py").write_text("a\n")
    protocol = protocol_of("claude")
    stopped = {}
    for tool, arguments in CALLS:
        payload = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(shop)}
        payload |= {"tool_name": tool, "tool_input": arguments}
        hook = Hook("claude", protocol, protocol.read_event(payload), payload)
        for found in PlannedStep(hook.planned_step(), str(shop), KnownPaths()).breaks(
            bans_in(rule)
        ):
            stopped[str(arguments)] = Screening(hook, str(shop)).is_at_stake(found.ban)

    assert stopped
    assert [call for call, at_stake in stopped.items() if not at_stake] == []
