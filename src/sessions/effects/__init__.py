"""What a command or an edit did: the programs that it ran and the paths that it changed."""
