"""The mathematics: one module a family, limits and goodness of fit. NumPy and SciPy only."""
