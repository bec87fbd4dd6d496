"""Uploads, from the chunks that the page sends to the copy on disk."""

from pathlib import Path

import pytest

from lecture_lib.own_data import uploads
from lecture_lib.own_data.analysis import Analysis
from lecture_lib.own_data.sources import Paste
from lecture_lib.own_data.widget import PanelWidget

DATA = b"x\n1\n2\n6\n"


@pytest.fixture
def form(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    form = PanelWidget(Analysis(Paste("")))
    yield form
    form.close()


def send_chunk(form, upload, start, stop, data=DATA):
    request = {"id": upload, "upload": "x.csv", "size": len(data), "offset": start}
    form._handle_request(form, request, [memoryview(data[start:stop])])


def test_chunks_are_joined_and_an_abandoned_upload_leaves_no_trace(form):
    send_chunk(form, "abandoned", 0, 4, b"y\n9\n9\n9\n")
    send_chunk(form, "whole", 0, 4)
    assert form.state["id"] == ""
    send_chunk(form, "whole", 4, 8)
    assert form.state["id"] == "whole"
    assert form.analysis.reading.frame["x"].tolist() == [1, 2, 6]
    assert Path("uploads/x.csv").read_bytes() == DATA


def test_lost_chunk_is_reported_and_the_next_upload_works(form):
    send_chunk(form, "torn", 0, 2)
    send_chunk(form, "torn", 4, 8)
    assert "Upload the file again" in form.state["reading_error"]
    assert (form.state["report"], form.state["sections"]) == ("", [])
    send_chunk(form, "next", 0, 8)
    assert "Read 3 rows" in form.state["report"]


def test_directory_that_cannot_be_written_is_reported(form):
    Path("uploads").touch()
    send_chunk(form, "one", 0, 8)
    assert "Give the file's path instead" in form.state["reading_error"]


def test_copy_never_replaces_another_file_or_leaves_its_directory(form):
    assert uploads.save_upload("a.csv", b"1") == "uploads/a.csv"
    assert (
        uploads.save_upload("a.csv", b"2")
        == uploads.save_upload("a.csv", b"2")
        == "uploads/a (2).csv"
    )
    assert Path("uploads/a.csv").read_bytes() == b"1"
    assert Path(uploads.save_upload("../b.csv", b"1")).parent == Path("uploads")
