"""The Jupyter server extension. Every server in the package's environment loads it."""

from typing import Any

from jupyter_server.utils import url_path_join

from lecture_lib.launch.connection import disable_nagle
from lecture_lib.launch.saving import before_save


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    _override_voila_file_route(server)
    server.contents_manager.register_pre_save_hook(before_save)
    settings, name = server.web_app.settings, "kernel_websocket_connection_class"
    settings[name] = disable_nagle(settings[name])


def _override_voila_file_route(server: Any) -> None:
    """Serve /voila/files/ with Jupyter's authenticated handler for /files/.

    Voilà enables itself in every server of its environment, and its own handler checks no token.
    Extensions load in alphabetical order and the first matching route wins, so this one does.
    """
    for pattern, *handler in server.contents_manager.get_extra_handlers():
        route = (url_path_join(server.base_url, "voila", pattern), *handler)
        server.web_app.add_handlers(".*$", [route])
