"""Writes videos and LeRobot v3.0 datasets."""
