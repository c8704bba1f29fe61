"""What a provider's YAML file may say, and how it is loaded."""
