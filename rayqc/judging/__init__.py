"""Rules, their settings, and the DuckDB session that evaluates them."""
