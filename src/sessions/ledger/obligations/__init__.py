"""The part of the fold that keeps track of what is owed."""
