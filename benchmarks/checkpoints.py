"""Times the whole hook process after 3 edits, the first snapshot, and a rewind, in a scratch home.

python -m benchmarks.checkpoints [FILES...]
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("sessions"))
RUNS = 21
FILE_BYTES = 4000


def measure(count: int, home: Path) -> None:
    root = home / "project"
    rng = random.Random(count)
    env = {"PATH": os.environ["PATH"], "HOME": str(home)}
    paths = [
        root / f"package{number // 500}/module{number // 25}/file{number}.py"
        for number in range(count)
    ]

    def write(chosen: list[Path]) -> None:
        for path in chosen:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(rng.randbytes(FILE_BYTES // 2).hex("\n", 32))

    def timed(*command: str, stdin: str = "") -> tuple[float, str]:
        started = time.perf_counter()
        done = subprocess.run(
            command, cwd=root, env=env, input=stdin, capture_output=True, text=True, check=True
        )
        return (time.perf_counter() - started) * 1000, done.stdout

    write(paths)
    timed("git", "init")
    timed("git", "add", "-A")
    timed(
        "git",
        "-c",
        "user.name=a",
        "-c",
        "user.email=a@example.invalid",
        "-c",
        "gc.auto=0",
        "commit",
        "-m",
        "a",
    )
    os.sync()
    first, saved = timed(PROGRAM, "checkpoint", "--json")
    hooks = []
    for run in range(RUNS):
        write(rng.sample(paths, 3))
        call = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": f"call{run}"}
        payload = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(root), **call}
        hooks.append(timed(PROGRAM, "hook", "claude", stdin=json.dumps(payload))[0])
    listed = json.loads(timed(PROGRAM, "checkpoints", "--json")[1])
    assert sum(each["kind"] == "after" and not each["gap"] for each in listed) == RUNS
    write(rng.sample(paths, 100))
    rewind, _ = timed(PROGRAM, "rewind", "--to", json.loads(saved)["id"], "--yes")
    print(
        f"{count:,} files: hook median {statistics.median(hooks):.0f} ms, slowest {max(hooks):.0f} ms; "
        f"first snapshot {first / 1000:.1f} s; rewind {rewind / 1000:.1f} s; load {os.getloadavg()[0]:.1f}"
    )


if __name__ == "__main__":
    for files in map(int, sys.argv[1:] or (1000, 50_000)):
        with tempfile.TemporaryDirectory() as folder:
            measure(files, Path(folder))
