"""What an agent may do unasked, has to ask for, or may not do."""
