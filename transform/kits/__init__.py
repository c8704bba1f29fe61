"""Kits: the skills, rules and settings of another repository, copied into the neutral layout."""
