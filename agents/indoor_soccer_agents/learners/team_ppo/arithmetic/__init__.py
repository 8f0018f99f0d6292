"""TeamPPO's kernels: the networks, their distributions, the loss and its gradient."""
