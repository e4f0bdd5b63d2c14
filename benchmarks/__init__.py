"""Timings and accuracy measurements. Run them as modules: `python -m benchmarks.speed DATASET`."""
