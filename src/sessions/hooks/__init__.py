"""What runs inside an agent's hooks, and how it gets installed there."""
