"""Writes the finished dataset."""
