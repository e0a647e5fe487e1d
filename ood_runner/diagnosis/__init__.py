"""`ood diagnose`: what changed between two tables, and what to do about it."""
