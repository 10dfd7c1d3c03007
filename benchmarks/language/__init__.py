"""Labelled messages, and a scorer for the language rules."""
