import sys

from sessions.cli.main import run

sys.exit(run())
