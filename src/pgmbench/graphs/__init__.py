"""Graphs and what follows from their structure alone. Knows no data."""
