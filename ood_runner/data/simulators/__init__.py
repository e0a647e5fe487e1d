"""The systems of Kirchmeyer's thesis, with the values of the released code where they differ."""
