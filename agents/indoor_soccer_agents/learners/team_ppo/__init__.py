"""TeamPPO: proximal policy optimisation on numba and NumPy.

``ppo`` is the algorithm, from top to bottom, and ``settings`` has its settings. ``learner`` is the
class that users meet. ``fields`` holds what it plays on, and ``arithmetic`` its kernels.
"""
