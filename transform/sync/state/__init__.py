"""What jobs own and what they last wrote: the ledger, its files, and its earlier states."""
