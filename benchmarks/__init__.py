"""Ratios of processor time, measured in one run: `python -m benchmarks`. Linux only."""
