import pytest

import transform
from tests.support import FIXTURES


@pytest.mark.parametrize("name", transform.mappings())
def test_each_built_in_mapping_has_cases_and_passes_them(project, name):
    cases = FIXTURES / "mapping-tests" / name
    done = project.cli("test", name, cases)
    assert done.returncode == 0, done.stdout + done.stderr
    assert list(cases.glob("*/expected")), "no case has a result"
