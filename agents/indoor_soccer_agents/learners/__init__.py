"""The learners, and the networks that they save."""
