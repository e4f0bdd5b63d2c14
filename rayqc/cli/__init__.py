"""Parses arguments, calls one public function, prints."""
