"""Downloads, readers and data sets."""
