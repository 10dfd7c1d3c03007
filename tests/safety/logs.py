"""A small Claude Code log to damage."""

import json


def row(number, text, role="user", **fields):
    about = {
        "type": role,
        "uuid": f"u{number}",
        "cwd": "/shop",
        "timestamp": f"2027-01-02T10:00:{number % 60:02}Z",
    }
    return json.dumps(about | {"message": {"content": text}} | fields, ensure_ascii=False).encode()


def put(home, content, name="s1"):
    """`content` is bytes, or rows."""
    path = home / ".claude/projects/-shop" / f"{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        content if isinstance(content, bytes) else b"".join(line + b"\n" for line in content)
    )
    return path


def texts(cli, ref="s1"):
    return [event["text"] for event in cli("show", ref, "--json").json["events"]]


def unread(cli):
    reports = cli("doctor", "--json").json["agents"]
    return [problem["description"] for report in reports for problem in report["unread"]] + [
        fault for report in reports for fault in report["faults"]
    ]
