"""The person's rules: the guard that holds a step to them, and their memory across sessions."""
