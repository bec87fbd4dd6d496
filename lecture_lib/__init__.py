"""The library behind the course on fitting probability distributions to data.

The public names are listed in `__init__.pyi`. Each loads on first use, so that the `lecture`
command and the Jupyter server never wait for SciPy, pandas or matplotlib.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
