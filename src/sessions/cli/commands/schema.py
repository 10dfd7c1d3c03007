"""Print the JSON Schema of what a command prints with --json.

examples:
  sessions schema ledger > ledger.schema.json
  sessions schema                 every command's, by its name
"""

import argparse
import json

from sessions.schemas import OUTPUTS, json_schema


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "command", nargs="?", choices=OUTPUTS, metavar="COMMAND", help="(default: all of them)"
    )


def run(args: argparse.Namespace) -> int:
    if args.command:
        document = json_schema(args.command)
    else:
        document = {command: json_schema(command) for command in OUTPUTS}
    print(json.dumps(document, indent=2))
    return 0
