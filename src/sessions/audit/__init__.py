"""Figures for long tasks, per session, project and agent."""
