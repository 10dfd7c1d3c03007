"""Rollouts: the logs of Codex, and of programs built on it."""
