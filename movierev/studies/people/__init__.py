"""Experiment 1: people's choices between two options."""
