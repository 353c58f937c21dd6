"""Invents the demo's data: pages with matching queries, written in the layouts of the real collections."""
