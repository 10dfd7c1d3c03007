"""What a session really did: the checks it ran, the files it changed and the risks it took."""
