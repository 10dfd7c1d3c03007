"""The history that we keep, and how logs get into it."""
