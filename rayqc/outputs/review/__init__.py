"""The review app and the offline report. They share one page, and what Python gathers for it."""
