"""`transform doctor`: find what keeps an agent from loading a project's files as they are meant."""
