"""The launcher, and the checks behind the exercises."""
