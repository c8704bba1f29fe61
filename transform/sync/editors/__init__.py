"""Find, change and merge the units inside one file."""
