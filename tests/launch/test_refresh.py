import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from lecture_lib.formatting import WIDGET_VIEW_MIME_TYPE
from lecture_lib.launch.refresh import main

BUNDLE = {WIDGET_VIEW_MIME_TYPE: {"model_id": "a"}, "text/plain": "still"}


def write_notebook(directory, source, **metadata):
    path = directory / "lesson.ipynb"
    cell = new_code_cell(source, metadata={"execution": {"shell.execute_reply": "2020"}})
    nbformat.write(new_notebook(cells=[cell], metadata=metadata), path)
    return path


def test_refresh_stores_stills_without_machine_metadata(tmp_path):
    path = write_notebook(
        tmp_path,
        f"display({BUNDLE}, raw=True, metadata={{'lecture_lib': {{}}}})",
        kernelspec={"name": "mine", "display_name": "Mine"},
        widgets={},
    )
    assert main([str(path)]) == 0
    notebook = nbformat.read(path, as_version=4)
    assert [output.data for output in notebook.cells[0].outputs] == [{"text/plain": "still"}]
    assert notebook.cells[0].metadata == {}
    assert notebook.metadata.pop("kernelspec").name == "python3"
    assert "revision" in notebook.metadata.pop("lecture_lib")
    assert notebook.metadata == {"language_info": {"name": "python"}}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import warnings; warnings.warn('careful')", "cell 1 wrote to stderr"),
        (f"display({BUNDLE}, raw=True)", "cell 1 shows a widget"),
    ],
)
def test_refresh_keeps_file_if_cell_is_invalid(tmp_path, capsys, source, cause):
    path = write_notebook(tmp_path, source)
    before = path.read_bytes()
    assert main([str(path)]) == 1
    assert cause in capsys.readouterr().err
    assert path.read_bytes() == before
