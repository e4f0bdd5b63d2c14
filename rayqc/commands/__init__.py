"""The public functions, one a command."""
