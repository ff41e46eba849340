"""Experiment 2: which of two films grossed more?"""
