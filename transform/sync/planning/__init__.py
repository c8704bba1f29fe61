"""Decide what becomes of each unit. Nothing here writes to the target."""
