"""CodeBuddy Code."""

from sessions.indexers.base.scan import Home


def root(home: Home) -> str:
    return home.folder("CODEBUDDY_CONFIG_DIR", ".codebuddy")
