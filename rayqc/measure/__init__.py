"""Pixels and signals to Arrow tables. Knows nothing of Ray, thresholds or verdicts."""
