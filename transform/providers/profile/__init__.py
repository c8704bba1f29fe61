"""What a provider's YAML file may say."""
