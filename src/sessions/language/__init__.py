"""Reads what people and agents write. Text goes in, and plain records come out."""
