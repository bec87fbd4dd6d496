"""The panel that takes a file of your own to a verdict, and the picture of a fit."""

from lecture_lib.own_data.widget import panel
from lecture_lib.plotting.fit import picture

__all__ = ["panel", "picture"]
