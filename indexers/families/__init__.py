"""Readers shared by agents that write the same format."""
