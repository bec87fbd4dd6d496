"""Makes `python3` mean the Python that is running, the one that has the course installed."""

from jupyter_client.kernelspec import KernelSpecManager


class CurrentPythonKernelSpecManager(KernelSpecManager):
    """Searches no directory, so Jupyter falls back on ipykernel's spec for `sys.executable`."""

    def _kernel_dirs_default(self) -> list[str]:
        return []
