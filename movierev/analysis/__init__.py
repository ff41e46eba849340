"""Scoring, the trade-off regression, resampling, and each experiment."""
