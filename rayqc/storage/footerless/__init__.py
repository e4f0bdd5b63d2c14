"""Reads a Parquet file whose writer never closed it, by giving it the footer that it lacks."""
