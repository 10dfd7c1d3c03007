"""Gemini CLI."""

import os

from sessions.indexers.base.scan import Home


def root(home: Home) -> str:
    return os.path.join(home.folder("GEMINI_CLI_HOME"), ".gemini")
