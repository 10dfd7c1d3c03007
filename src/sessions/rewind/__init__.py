"""Plans and carries out the way back to an earlier state of the files."""
