"""Checks that every plan must pass. None shares code with the generators that it checks."""
