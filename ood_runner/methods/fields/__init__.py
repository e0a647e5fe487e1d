"""DINo and its baselines."""
