"""What a person needs in order to know a session, or a branch, in 30 seconds."""
