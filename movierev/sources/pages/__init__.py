"""Saved and archived web pages: one module for each kind of page, and `recognition` to choose."""
