"""Distances between graphs, precision and recall, significance tests."""
