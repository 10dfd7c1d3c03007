"""Omnigent, which runs its own tools, or wraps another agent."""
