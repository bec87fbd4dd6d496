"""Finding and copying the lessons, and starting Jupyter servers."""
