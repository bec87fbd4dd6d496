import shutil
import subprocess
import sys
from unittest.mock import MagicMock, Mock

import nbformat
import pytest
import requests
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler
from voila.configuration import VoilaConfiguration
from voila.server_extension import load_config_file

from lecture_lib.launch.extension import _load_jupyter_server_extension
from lecture_lib.launch.lessons import PACKAGE
from tests.support.lab import Server


def test_extension_with_custom_connection_class_disables_nagle():
    class HubConnection:
        websocket_handler = Mock(KernelWebsocketHandler)

        def connect(self):
            return "connected"

    server = MagicMock()
    server.web_app.settings = {"kernel_websocket_connection_class": HubConnection}
    _load_jupyter_server_extension(server)
    assert server.web_app.settings["kernel_websocket_connection_class"]().connect() == "connected"
    HubConnection.websocket_handler.set_nodelay.assert_called_once_with(True)


def test_extension_import_loads_no_numerical_library():
    code = "import sys, lecture_lib.launch.extension; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "matplotlib", "ipywidgets"} & set(modules)


@pytest.mark.parametrize(
    "command",
    [["lecture_lib", "present", "talk.ipynb"], ["jupyterlab", "--allow-root"]],
    ids=["present", "jupyterlab"],
)
def test_voila_file_route_requires_token(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    nbformat.write(nbformat.v4.new_notebook(), "talk.ipynb")
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "scan.png").write_bytes(b"private pixels")
    # The route must be closed whatever Voilà is configured to allow.
    options = ["--VoilaConfiguration.file_allowlist=.*"]
    with Server(tmp_path, "-m", *command, options=options) as server:
        for route in ("voila/files", "voila/render", "voila/tree", "files"):
            url = f"http://127.0.0.1:{server.port}/{route}/private/scan.png"
            assert "/login" in requests.get(url, timeout=60).url
        url = f"http://127.0.0.1:{server.port}/voila/files/private/scan.png"
        response = requests.get(url, params={"token": server.token}, timeout=60)
        assert response.content == b"private pixels"


def test_voila_config_allows_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(PACKAGE / "launch" / "voila_config.py", "voila.py")
    assert VoilaConfiguration(config=load_config_file()).file_allowlist == []
