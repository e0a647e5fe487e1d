"""A user's tables: their files, their spellings, and the kinds of their columns."""
