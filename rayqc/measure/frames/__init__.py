"""The table `frames`: a row for each decoded frame."""
