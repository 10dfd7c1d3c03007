"""Timings beside the peers, and the quality of ranking. See docs/performance.md."""
