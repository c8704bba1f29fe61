"""What each job owns: its ledger, the ledger's history, and repairs after git operations."""
