"""How flexible each model is: the recovery simulation, and the scales made from it."""
