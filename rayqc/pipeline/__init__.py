"""Plans work records and runs them, on Ray Data or on threads."""
