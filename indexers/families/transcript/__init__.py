"""Transcripts: the logs of Claude Code, and of programs that copy its format."""
