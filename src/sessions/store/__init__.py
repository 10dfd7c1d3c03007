"""The history that we keep."""
