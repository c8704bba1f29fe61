"""This package holds what every layer needs: errors, paths, git, YAML, templates and secrets."""
