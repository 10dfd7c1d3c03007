"""Devin CLI. The hosted Devin keeps nothing on this machine."""
