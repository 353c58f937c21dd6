"""Ranks the held-out pages. `models/evaluate/` turns the rankings into scores."""
