"""Holds logged poses against a URDF, and checks which way they face."""
