import ast
import json
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
CONDA_NAMES = {"matplotlib-base": "matplotlib", "jupyter_": "jupyter-"}


def test_wheel_contains_lessons_data_and_jupyter_config(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
        assert not [name for name in archive.namelist() if "homework" in name and ".ipynb" in name]

    for path in (ROOT / "lecture_lib").rglob("[!.]*.*"):
        if "__pycache__" not in path.parts:
            assert (site / path.relative_to(ROOT)).is_file()
    code = "from lecture_lib.launch.lessons import list_lessons; print(*list_lessons(), sep='\\n')"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=site, text=True)
    assert output.splitlines() == [
        str(site / "lecture_lib" / "notebooks" / path.name)
        for path in sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))
        if "-Copy" not in path.name
    ]
    [config] = site.glob("*.data/data/etc/jupyter/jupyter_server_config.d/*.json")
    extensions = json.loads(config.read_bytes())["ServerApp"]["jpserver_extensions"]
    assert extensions == {"lecture_lib.launch.extension": True}
    [voila_config] = site.glob("*.data/data/etc/jupyter/voila.py")
    assert "file_allowlist = []" in voila_config.read_text("utf-8")
    [entry_points] = site.glob("*.dist-info/entry_points.txt")
    assert "lecture = lecture_lib.cli:main" in entry_points.read_text()


def test_conda_environment_matches_pyproject_dependencies():
    text = (ROOT / "environment.yml").read_text(encoding="utf-8")
    for conda_name, name in CONDA_NAMES.items():
        text = text.replace(conda_name, name)
    assert set(PROJECT["dependencies"]) - set(yaml.safe_load(text)["dependencies"]) == set()


def test_binder_environment_equals_root_environment():
    assert (ROOT / "binder/environment.yml").read_bytes() == (ROOT / "environment.yml").read_bytes()


def list_imported_modules(directory):
    modules = set()
    for path in directory.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module.partition(".")[0])
    return modules - sys.stdlib_module_names - {"lecture_lib", "tests", "benchmarks"}


@pytest.mark.parametrize(
    ("directory", "extras"),
    [("lecture_lib", []), ("tests", ["test"]), ("benchmarks", ["benchmark"])],
)
def test_directly_imported_packages_are_declared(directory, extras):
    requirements = PROJECT["dependencies"].copy()
    for extra in extras:
        requirements += PROJECT["optional-dependencies"][extra]
    declared = {normalize_name(requirement) for requirement in requirements}
    distributions = packages_distributions()
    undeclared = [
        module
        for module in sorted(list_imported_modules(ROOT / directory))
        if declared.isdisjoint(map(normalize_name, distributions.get(module, [module])))
    ]
    assert undeclared == []


def normalize_name(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_runtime_dependencies_have_lower_bounds():
    assert [name for name in PROJECT["dependencies"] if ">=" not in name] == []
