"""Tokens and list-price estimates, by day, project, model, agent or session."""
