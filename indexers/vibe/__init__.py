"""Mistral Vibe, whose versions 2 and 3 keep unrelated logs."""
