"""Starting a Jupyter server that is private, offline and the same on every machine."""

import json
import os
import signal
from pathlib import Path
from typing import Any

import zmq
from jupyter_core.paths import jupyter_config_dir
from jupyterlab.labapp import LabApp
from traitlets.config import Config

PAGE_CONFIG = {
    "buildCheck": False,
    "disabledExtensions": {
        # Even with no news to fetch, this plugin would ask the user whether to fetch it.
        "@jupyterlab/apputils-extension:announcements": True,
        # Its buttons would fail, because this server does not load nbgrader's server extensions.
        "@jupyter/nbgrader": True,
    },
}


def is_flag(option: str) -> bool:
    """Return whether a Jupyter option, such as --no-browser, takes no value."""
    return option.lstrip("-") in LabApp.flags


def run_server(
    root_directory: Path,
    url_path: str,
    options: list[str],
    extra_config: dict[str, Any] | None = None,
) -> None:
    """Serve `root_directory` until Ctrl-C, and open the browser at `url_path`, such as "/lab".

    `extra_config` is Jupyter configuration to merge into the defaults. `options`, Jupyter's own
    command-line options, override both.
    """
    config_directory = _isolate_config_directory()
    config = Config(
        ServerApp={
            "ip": "127.0.0.1",
            "root_dir": str(root_directory),
            "allow_root": True,
            "log_level": "WARN",
            "kernel_spec_manager_class": "lecture_lib.launch.kernel.CurrentPythonKernelSpecManager",
            "jpserver_extensions": {"jupyter_lsp": True, "jupyter_server_terminals": True},
        },
        # Unencrypted, a kernel's outputs can be read by other users of the same machine.
        MappingKernelManager={"transport_encryption": "auto" if zmq.has("curve") else "disabled"},
        LanguageServerManager={"autodetect": False},
        LabApp={
            "log_level": "WARN",
            "default_url": url_path,
            "workspaces_dir": str(config_directory / "workspaces"),
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "extension_manager": "readonly",
        },
    )
    config.merge(Config(extra_config or {}))
    # After the merge, which replaces this dict if `extra_config` has one.
    config.ServerApp.jpserver_extensions["lecture_lib.launch.extension"] = True
    (config_directory / "jupyter_server_config.json").write_text(json.dumps(config))
    (config_directory / "labconfig").mkdir()
    (config_directory / "labconfig" / "page_config.json").write_text(json.dumps(PAGE_CONFIG))

    server = LabApp.initialize_server(options)  # type: ignore[no-untyped-call]
    # Jupyter's Ctrl-C asks a question in a terminal, and skips the clean-up anywhere else.
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGTERM))
    print(f"Serving {server.root_dir} on port {server.port}. Ctrl-C here stops it.", flush=True)
    server.start()


def _isolate_config_directory() -> Path:
    """Make Jupyter read one new, temporary directory instead of its configuration directories.

    A user's files can open the server to the network or drop its token under many names, old
    and new, so they are left unread. JupyterLab found the user's theme and shortcuts on import.
    """
    os.environ["JUPYTER_NO_CONFIG"] = "1"
    directory = Path(jupyter_config_dir())
    (directory / "migrated").touch()  # Otherwise Jupyter fills it from ~/.ipython.
    return directory
