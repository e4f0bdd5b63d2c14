"""A rendered two-armed robot dataset, for the demo and the tests."""
