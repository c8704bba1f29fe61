"""This package reads and edits file formats: it parses to locate, splices, and parses again."""
