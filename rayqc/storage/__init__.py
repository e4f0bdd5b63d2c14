"""Local folders, object stores and the Hub behind one interface."""
