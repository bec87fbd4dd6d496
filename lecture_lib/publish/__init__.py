"""The lessons outside JupyterLab: on a projector, and as static pages."""
