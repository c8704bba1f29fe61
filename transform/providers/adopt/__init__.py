"""`transform adopt`: translate a hand edit of generated content back into its source."""
