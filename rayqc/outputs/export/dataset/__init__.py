"""`rayqc export dataset`: plan.py decides what goes in, and writing.py writes it."""
