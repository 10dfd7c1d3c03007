"""Print a script that completes commands and options in your shell.

examples:
  eval "$(sessions completion bash)"
  sessions completion zsh > ~/.zfunc/_sessions
"""

import argparse

import shtab

from sessions.cli.dispatch import full_parser


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def run(args: argparse.Namespace) -> int:
    print(shtab.complete(full_parser(), args.shell))
    return 0
