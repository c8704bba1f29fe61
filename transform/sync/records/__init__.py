"""What is remembered of each unit, and how that is stored as text."""
