"""Where a text in the target came from: the logic of the `explain` command."""
