"""What a session really did: the checks that it ran, the files that it changed, the risks that it
took.
"""
