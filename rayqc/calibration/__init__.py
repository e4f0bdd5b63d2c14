"""Fault injection, and threshold sweeps against the injected faults."""
