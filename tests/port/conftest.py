import shutil

import pytest

import transform
from tests.port.support import compile_folder
from tests.support import FIXTURES


@pytest.fixture(scope="session")
def _build_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("built")


@pytest.fixture
def built(tool, _build_folder):
    """Return a folder with the fixtures in python/, and their compiled port in dist/."""
    tool("node")
    root = _build_folder
    if not (root / "done").exists():
        for name in ("programs", "shop"):
            shutil.copytree(FIXTURES / "port" / name, root / "python" / name, dirs_exist_ok=True)
        plan = transform.port_python(root / "python", "src", target=root)
        assert not plan.diagnostics
        compile_folder(tool("tsc"), root)
        (root / "done").touch()
    return root
