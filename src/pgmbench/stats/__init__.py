"""Counting, the G-test and scores. Knows no graphs."""
