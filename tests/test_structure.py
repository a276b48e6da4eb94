"""The source stays easy to find one's way in."""

import ast
from collections import defaultdict

import grimp
import networkx

from support import ROOT


def test_no_two_public_classes_share_a_name():
    homes = defaultdict(list)
    for path in [*(ROOT / "cadsl").rglob("*.py"), *(ROOT / "engine").rglob("*.py")]:
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(str(path.relative_to(ROOT)))
    assert "Verdict" in homes
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    found = grimp.build_graph("cadsl", "cadsl_engine", cache_dir=None)
    imports = {module: found.find_modules_directly_imported_by(module) for module in found.modules}
    assert imports["cadsl.api"]
    circles = networkx.strongly_connected_components(networkx.DiGraph(imports))
    assert [sorted(circle) for circle in circles if len(circle) > 1] == []


def test_the_architecture_explains_every_package():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    packages = [path.parent.name for path in (ROOT / "cadsl").glob("*/__init__.py")]
    assert "board" in packages
    assert [name for name in packages if f"`cadsl/{name}`" not in page] == []
