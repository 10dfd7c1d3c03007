"""What the hook before a harmless call costs with rules in force, beside the same without.

python -m benchmarks.guard_cost
"""

import json
import resource
import statistics
import subprocess
import tempfile
from os import environ
from pathlib import Path

from sessions.program import own_program

ROUNDS = 40
RULES = (
    "Never delete data/. Never push to main. Do not edit migrations/. Do not modify the tests. "
    "Never change the signature of total(). Never read .env. Never deploy."
)
CALLS = {
    "ls -la": ("Bash", {"command": "ls -la"}),
    "cat data/orders.csv": ("Bash", {"command": "cat data/orders.csv"}),
    "pytest -q": ("Bash", {"command": "pytest -q"}),
    "rm debug.log": ("Bash", {"command": "rm debug.log"}),
    "edit README.md": ("Edit", {"file_path": "README.md", "old_string": "a", "new_string": "b"}),
    "edit cart.py": ("Edit", {"file_path": "cart.py", "old_string": "1", "new_string": "2"}),
    "read cart.py": ("Read", {"file_path": "cart.py"}),
}


class Session:
    """Claude Code in a small project, in a home of its own."""

    def __init__(self, home: Path, prompt: str) -> None:
        self._project = home / "shop"
        self._log = home / ".claude/projects/shop/s.jsonl"
        self._environment = {"HOME": str(home), "PATH": environ["PATH"]}
        self._program = own_program()
        (self._project / "data").mkdir(parents=True)
        (self._project / "cart.py").write_text("def total(prices):\n    return 1\n")
        (self._project / "README.md").write_text("a\n")
        self._run(["git", "init", "-q"])
        self._run([*self._program, "checkpoint"])
        self.hook("UserPromptSubmit", prompt=prompt)
        message = {"role": "user", "content": prompt}
        row = {"type": "user", "uuid": "u", "cwd": str(self._project), "message": message}
        self._log.parent.mkdir(parents=True)
        self._log.write_text(json.dumps(row) + "\n")

    def hook(self, event: str, **fields: object) -> str:
        payload = {"hook_event_name": event, "session_id": "s", "cwd": str(self._project)}
        payload["transcript_path"] = str(self._log)
        return self._run([*self._program, "hook", "claude"], json.dumps(payload | fields))

    def before(self, tool: str, arguments: object) -> str:
        return self.hook("PreToolUse", tool_name=tool, tool_input=arguments, tool_use_id="c")

    def milliseconds(self, tool: str, arguments: object) -> float:
        """CPU time, that of git included."""
        began = _cpu_seconds()
        assert not self.before(tool, arguments)
        return (_cpu_seconds() - began) * 1000

    def _run(self, command: list[str], stdin: str = "") -> str:
        return subprocess.check_output(
            command, input=stdin, text=True, cwd=self._project, env=self._environment
        )


def _cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        plain = Session(Path(folder, "plain"), "Add a coupon.")
        ruled = Session(Path(folder, "ruled"), f"Add a coupon. {RULES}")
        assert ruled.before("Bash", {"command": "rm -r data"}), "The rules are not in force."
        for name, call in CALLS.items():
            pairs = [(plain.milliseconds(*call), ruled.milliseconds(*call)) for _ in range(ROUNDS)]
            without, with_rules = map(statistics.median, zip(*pairs, strict=True))
            change = with_rules / without - 1
            print(f"{name:22}{without:6.1f} ms without, {with_rules:6.1f} ms with, {change:+.0%}")


if __name__ == "__main__":
    main()
