"""Measures quality and speed. docs/performance.md has the commands and the results."""
