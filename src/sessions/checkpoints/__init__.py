"""Takes snapshots of a workspace, and keeps them in a git store of our own."""
