"""The parts of a packet. Each function offers all that it has; the budget chooses."""
