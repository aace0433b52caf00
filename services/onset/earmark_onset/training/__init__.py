"""Training of the onset model. Only the networks, their training and their export need torch."""
