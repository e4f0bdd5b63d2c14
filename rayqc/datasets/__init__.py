"""LeRobot v3, v2 and loose videos, read into one model."""
