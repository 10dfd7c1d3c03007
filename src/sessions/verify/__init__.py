"""Judges a session by the workspace as it is now."""
