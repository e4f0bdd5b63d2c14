"""Videos without metadata, alone or with a table of states."""
