import shutil
from pathlib import Path
from tempfile import mkdtemp

import pytest

from lecture_lib.launch.lessons import LaunchError
from lecture_lib.publish.output_directory import MANIFEST_NAME, OutputDirectory

OLD_SITE = {"index.html": "old", "exam.html": "exam", "frames/old/a.js": "a", "assets/b.js": "b"}
NEW_SITE = {"index.html": "new", "frames/new/a.js": "c", "assets/b.js": "b"}


@pytest.fixture
def site(tmp_path):
    (directory := tmp_path / "site").mkdir()
    install_files(directory, OLD_SITE)
    return directory


def install_files(directory, files, reused_names=()):
    staging = Path(mkdtemp(dir=directory.parent))
    for name, text in files.items():
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).write_text(text)
    OutputDirectory(directory).install_files(staging, reused_names)


def read_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file() and path.name != MANIFEST_NAME)
    return {path.relative_to(directory).as_posix(): path.read_text() for path in paths}


def test_install_deletes_obsolete_files_and_keeps_foreign_ones(site):
    (site / "CNAME").write_text("mine")
    shutil.copy(site / "exam.html", site / "exam copy.html")
    install_files(site, NEW_SITE)
    assert read_files(site) == NEW_SITE | {"CNAME": "mine", "exam copy.html": "exam"}
    assert not (site / "frames/old").exists()


def test_install_keeps_reused_files_and_edited_obsolete_ones(site):
    (site / "exam.html").write_text("edited")
    install_files(site, NEW_SITE, ["frames/old/a.js"])
    assert read_files(site) == NEW_SITE | {"exam.html": "edited", "frames/old/a.js": "a"}


@pytest.mark.parametrize("name", ["index.html", "frames/new/a.js", MANIFEST_NAME])
def test_install_over_foreign_or_edited_file_writes_nothing(site, name):
    (site / name).parent.mkdir(exist_ok=True)
    (site / name).write_text("mine")
    before = read_files(site)
    with pytest.raises(LaunchError, match=Path(name).name):
        install_files(site, NEW_SITE)
    assert read_files(site) == before
    assert (site / name).read_text() == "mine"


def test_interrupt_while_copying_leaves_old_site_whole(site, monkeypatch):
    def copy_part(_source, destination):
        destination.write_text("partial")
        raise KeyboardInterrupt

    monkeypatch.setattr(shutil, "copyfile", copy_part)
    with pytest.raises(KeyboardInterrupt):
        install_files(site, NEW_SITE)
    assert read_files(site) == OLD_SITE


@pytest.mark.parametrize("rename_count", range(4))
def test_crash_while_renaming_leaves_working_page_and_can_be_rebuilt(site, rename_count):
    rename, renames = Path.replace, iter(range(rename_count))
    with pytest.MonkeyPatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(Path, "replace", lambda *paths: (next(renames), rename(*paths)))
        install_files(site, NEW_SITE)
    files = read_files(site)
    assert (OLD_SITE if files["index.html"] == "old" else NEW_SITE).items() <= files.items()
    install_files(site, NEW_SITE)
    assert read_files(site) == NEW_SITE
