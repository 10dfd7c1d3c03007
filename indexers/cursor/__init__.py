"""Cursor: the IDE's database, and the transcripts that both it and the CLI write."""
