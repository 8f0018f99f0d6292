"""Standard situations: one module for each kind, with its conditions by name."""
