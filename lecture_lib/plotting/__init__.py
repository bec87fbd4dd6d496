"""Styles, shared artists and the plot of a fit."""
