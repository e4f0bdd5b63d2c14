"""Decodes and encodes the pictures of any format."""
