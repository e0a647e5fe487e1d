"""One run from config to folder, the folder format, and sweeps."""
