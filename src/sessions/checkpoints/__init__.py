"""Snapshots of a workspace in a git store of our own, and the way back to them."""
