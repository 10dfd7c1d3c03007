"""Tries again from before a step, in a git worktree beside the original."""
