"""Find the references in a text, and make them follow the files that move."""
