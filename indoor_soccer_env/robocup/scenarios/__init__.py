"""Short tasks on the model, each with a start, an end and a reward."""
