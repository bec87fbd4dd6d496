"""Goodness of fit: a calibrated test, its verdict in words, and the numbers for its pictures."""
