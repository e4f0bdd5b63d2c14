"""What the numbers of a dataset mean: inferred from names, and overridden by the configuration."""
