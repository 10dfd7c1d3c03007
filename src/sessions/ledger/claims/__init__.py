"""What the agent said was true, and whether the evidence agrees."""
