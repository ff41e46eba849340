"""The models on any table of items."""
