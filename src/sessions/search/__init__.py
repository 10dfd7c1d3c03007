"""The full-text index over the history, and queries against it."""
