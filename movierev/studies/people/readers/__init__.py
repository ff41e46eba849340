"""Tables of choices, as researchers have them."""
