"""Asks vision-language models whether an episode shows its task."""
