"""Reads a shell line without running it: what it runs, where, and which paths it changes."""
