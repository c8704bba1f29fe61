"""Carry out a plan, and take it back. Nothing else writes to the target."""
