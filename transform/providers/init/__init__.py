"""`transform init`: move each agent's files into the neutral layout."""
