"""The widget that joins an analysis to the page. `panel.js` sends requests; this answers."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import ipywidgets
import traitlets

from lecture_lib.data import limits
from lecture_lib.errors import DataError
from lecture_lib.formatting import NO_MATHJAX_CLASSES
from lecture_lib.own_data import markup, uploads
from lecture_lib.own_data.analysis import Analysis, Page, format_error
from lecture_lib.own_data.choices import COMPARE, FAMILIES_BY_NAME, SEPARATORS
from lecture_lib.own_data.sources import EXAMPLES, Example, File, Paste
from lecture_lib.widgets.host import ScriptView, attach_view, bundle_modules, publish_live_output
from lecture_lib.widgets.layout import WIDTH
from lecture_lib.widgets.lifecycle import close_on_rerun, get_execution_id, publish

STATIC_DIRECTORY = Path(__file__).parent
# Jupyter's websocket drops a message of over 10 MiB, and JSON may take six bytes a character.
CHUNK_BYTES = 2_000_000
PASTE_CHARACTERS = 1_000_000


class PanelWidget(ScriptView):
    """The panel on the page. `state` holds all that it shows, and the request that led there."""

    _css = (STATIC_DIRECTORY / "panel.css").read_text("utf-8")

    spec = traitlets.Dict().tag(sync=True)
    state = traitlets.Dict().tag(sync=True)

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._received = bytearray()
        self._upload_id = ""
        spec = {
            "examples": [[title, title] for title in EXAMPLES],
            "families": [[COMPARE, "Compare all"], *([name, name] for name in FAMILIES_BY_NAME)],
            "separators": [
                [name, f'{name}: "{sign}"'.replace("\t", r"\t")]
                for name, sign in SEPARATORS.items()
            ],
            "fileBytes": limits.FILE_BYTES,
            "chunkBytes": CHUNK_BYTES,
            "pasteCharacters": PASTE_CHARACTERS,
            "uploadDirectory": str(uploads.DIRECTORY),
        }
        assets = {"script": bundle_modules(STATIC_DIRECTORY / "panel.js")}
        super().__init__(assets=assets, spec=spec, state=self._build_state(""))
        self.on_msg(self._handle_request)

    def _handle_request(
        self, _widget: object, request: dict[str, Any], buffers: list[memoryview]
    ) -> None:
        if "ping" in request:
            return
        try:
            match request:
                case {"fields": fields}:
                    self.analysis.set_fields(**fields)
                case {"example": title}:
                    self.analysis.open_source(Example.from_title(title))
                case {"path": path}:
                    # Windows puts quotes around a path that it copies.
                    self.analysis.open_source(File(path.strip().strip('"')))
                case {"paste": text}:
                    self.analysis.open_source(Paste(text))
                case {"error": reason}:
                    self.analysis.clear_source(reason)
                case {"upload": name, "size": size, "offset": offset}:
                    self._append_chunk(request["id"], offset, buffers[0] if buffers else b"")
                    if len(self._received) < size:
                        self.send({"received": request["id"]})
                        return
                    self.analysis.open_source(File(uploads.save_upload(name, self._received)))
        except (Exception, KeyboardInterrupt) as error:
            self.analysis.clear_source(format_error(error))
        self._received = bytearray()
        self.state = self._build_state(request["id"])

    def _append_chunk(self, upload_id: str, offset: int, chunk: bytes | memoryview) -> None:
        if offset == 0:
            self._upload_id, self._received = upload_id, bytearray()
        if (upload_id, offset) != (self._upload_id, len(self._received)):
            raise DataError("Part of the upload was lost on the way. Upload the file again.")
        self._received += chunk

    def _build_state(self, request: str) -> dict[str, Any]:
        source, reading = self.analysis.source, self.analysis.reading
        return {
            **asdict(self.analysis.page),
            "id": request,
            "source": type(source).__name__ if source else "",
            "fields": {
                **asdict(self.analysis.choices),
                "example": source.title if isinstance(source, Example) else "",
            },
            "fixedParameters": self.analysis.choices.list_fixed_parameters(),
            "columns": [column.name for column in reading.columns] if reading else [],
            "sheets": [reading.sheet, *reading.other_sheets] if reading and reading.sheet else [],
        }


def panel() -> None:
    """Show the panel. A saved notebook keeps the example's results, and never your data.

    Returns
    -------
    None
        The panel is displayed under the cell.

    Raises
    ------
    RuntimeError
        Outside a notebook.

    Examples
    --------
    >>> from lecture_lib import own_data
    >>> own_data.panel()  # doctest: +SKIP
    """
    if get_execution_id() is None:
        raise RuntimeError("The panel needs a notebook. In a script, use read_table and assess.")
    analysis, box = Analysis(Example.from_title(next(iter(EXAMPLES)))), ipywidgets.Box()
    attach_view(box, lambda: PanelWidget(analysis))
    container = publish_live_output(box, still_count=3)

    def close_widgets() -> None:
        for widget in (*box.children, box, container, box.layout):
            widget.close()

    close_on_rerun(close_widgets)
    _publish_stills(analysis.page)


def _publish_stills(page: Page) -> None:
    """Publish what a saved notebook shows. The picture is apart, as pixels vary by machine."""
    (section,) = page.sections
    (picture,) = section.pictures
    before = markup.format_heading("What was read"), page.report, markup.format_heading("The fit")
    publish(_wrap_html(*before, section.estimates), None)
    image = {"image/png": picture["png"], "text/plain": picture["alt"]}
    publish(image, None, {"image/png": {"width": WIDTH, "alt": picture["alt"]}})
    verdict = (
        markup.format_paragraph(picture["alt"]),
        markup.format_heading("Verdict"),
        section.verdict,
    )
    code = markup.format_heading("The same in Python"), markup.format_code(page.code)
    publish(_wrap_html(*verdict, *code), None)


def _wrap_html(*parts: str) -> dict[str, str]:
    return {"text/html": f'<div class="{NO_MATHJAX_CLASSES}">{"".join(parts)}</div>'}
