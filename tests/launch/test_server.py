"""A real `lecture lab`, under a user configuration that is insecure and names another kernel."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
import requests
from nbformat.v4 import new_code_cell, new_notebook, new_output
from requests.adapters import HTTPAdapter, Retry

from lecture_lib.launch.lessons import list_lessons
from lecture_lib.launch.saving import WIDGET_VIEW_MIME_TYPE

INSECURE_CONFIG = """
for app in (c.ServerApp, c.NotebookApp, c.LabApp):
    app.ip = "127.0.0.2"
    app.token = ""
    app.allow_origin = "*"
c.PasswordIdentityProvider.token = ""
c.FileContentsManager.root_dir = "/"
"""


@contextlib.contextmanager
def start_lab(home):
    (home / "config").mkdir()
    for name in ("jupyter", "jupyter_server", "jupyter_lab", "jupyter_notebook"):
        (home / "config" / f"{name}_config.py").write_text(INSECURE_CONFIG)
    kernel = home / "data" / "kernels" / "python3"
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text('{"argv": ["other-python"], "display_name": "Other"}')
    environment = {k: v for k, v in os.environ.items() if not k.startswith("JUPYTER")} | {
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_PATH": str(home / "data"),
    }
    directory = home / "my course"
    command = [sys.executable, "-m", "lecture_lib", "lab", "--no-browser", directory, "--port", "0"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            log = ""
            while not (link := re.search(r"(http://127\.0\.0\.1:\d+)(\S+)\?token=(\w+)", log)):
                line = process.stdout.readline()
                assert line, log
                log += line
            session = requests.Session()
            session.trust_env = False
            # Jupyter prints the link a moment before it listens.
            retry = Retry(connect=8, backoff_factor=0.1)
            session.mount("http://", HTTPAdapter(max_retries=retry))

            def send_request(method, path, token=link[3], **keywords):
                headers = {"Authorization": f"token {token}"}
                session.cookies.clear()
                return session.request(
                    method, link[1] + path, headers=headers, timeout=60, **keywords
                )

            yield SimpleNamespace(
                process=process, directory=directory, page=link[2], send_request=send_request
            )
        finally:
            process.terminate()
            process.communicate(timeout=60)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with start_lab(tmp_path_factory.mktemp("home")) as server:
        yield server


def test_lab_opens_first_lesson_in_user_directory(lab):
    assert lab.page == f"/lab/tree/{list_lessons()[0].name}"
    listing = lab.send_request("GET", "/api/contents").json()["content"]
    assert sorted(entry["name"] for entry in listing) == [path.name for path in list_lessons()]


def test_lab_listens_on_loopback_and_requires_token(lab):
    response = lab.send_request("GET", "/api/contents", token="")
    assert response.status_code == 403
    assert "Access-Control-Allow-Origin" not in response.headers
    sockets = psutil.Process(lab.process.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}


def test_lab_kernel_uses_current_python(lab):
    specs = lab.send_request("GET", "/api/kernelspecs").json()["kernelspecs"]
    assert specs["python3"]["spec"]["argv"][0] == sys.executable


def test_lab_disables_news_and_extension_installs(lab):
    page = lab.send_request("GET", "/lab").text
    config = json.loads(re.search(r'id="jupyter-config-data"[^>]*>(.*?)</script>', page, re.S)[1])
    assert "@jupyterlab/apputils-extension:announcements" in config["disabledExtensions"]
    assert not config["extensionManager"]["can_install"]


def test_lab_save_strips_widget_view(lab):
    data = {WIDGET_VIEW_MIME_TYPE: {"model_id": "a"}, "text/plain": "still"}
    output = new_output("display_data", data, metadata={"lecture_lib": {}})
    notebook = new_notebook(cells=[new_code_cell(outputs=[output])])
    name = list_lessons()[0].name
    lab.send_request("PUT", f"/api/contents/{name}", json={"type": "notebook", "content": notebook})
    saved = json.loads((lab.directory / name).read_bytes())
    assert saved["cells"][0]["outputs"][0]["data"] == {"text/plain": ["still"]}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_lab_on_sigint_stops_server_and_kernels(tmp_path):
    with start_lab(tmp_path) as lab:
        assert lab.send_request("POST", "/api/kernels").status_code == 201
        [kernel] = psutil.Process(lab.process.pid).children()
        lab.process.send_signal(signal.SIGINT)
        assert lab.process.wait(timeout=60) == 0
        assert not kernel.is_running()
        assert not list((tmp_path / "data" / "runtime").glob("jpserver*"))
