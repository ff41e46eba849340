"""Tables of films: those that users bring, and the dataset files of IMDb."""
