"""Encoded tables, file readers, networks and sampling."""
