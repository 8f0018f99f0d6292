"""What players are told: the full state, or their view cones."""
