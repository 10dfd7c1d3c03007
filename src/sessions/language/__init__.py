"""Reads what people and agents write. Text goes in, and plain records come out.

The modules here hold the logic. The words are in `en/` and `zh/`, behind `interface.Language`.
"""
