"""The pid and lock files of an open session, as each agent writes them."""

import json
import os
import socket
import sys
import time


def write(path, fields):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(fields))
    return path


def claude_open(home, session, pid=None, status="busy", name=None, **fields):
    pid = pid or os.getpid()
    about = {"pid": pid, "sessionId": session, "status": status}
    about["statusUpdatedAt"] = time.time() * 1000
    return write(home / f".claude/sessions/{name or pid}.json", about | fields)


def kimi_open(home, session, pid=None, host=None):
    fields = {"pid": pid or os.getpid(), "hostname": host or socket.gethostname()}
    return write(home / f".kimi-code/locks/sessions/{session}.lock", fields)


def codex_open(home, session):
    """Returns the locked file. Closing it is what a kill does."""
    path = home / f".codex/thread-writer-locks/{session}.lock"
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("w")
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX)
    return file
