"""Agents' files, read into one neutral model and written out again as each profile says."""
