"""What a quick audit measures of a clip: its packet sizes, and the few frames that they point to."""
