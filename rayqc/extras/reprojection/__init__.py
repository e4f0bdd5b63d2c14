"""Holds the robot in the picture against the robot drawn from its joints."""
