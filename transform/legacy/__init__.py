"""Search old documents, keep them read-only, and check Epics."""
