"""What a judgement becomes: summaries, terminal text and files."""
