"""What players are told: the full state, or what they see and hear."""
