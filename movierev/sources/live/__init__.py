"""The live sources, and the one polite client that they share."""
