"""Python's `sitecustomize` in the worker. It spares Pyodide nearly half of its start.

Pyodide compiles an event loop and a package installer from source each time, and the board uses
neither. These stand in for them, with just what the pinned version asks of them as it starts.
"""

import site
import sys
from pathlib import Path
from types import ModuleType

_STAND_INS: dict[str, dict[str, object]] = {
    "asyncio": {
        "get_event_loop": None,
        "get_running_loop": None,
        "iscoroutinefunction": None,
        "Future": object,
        "InvalidStateError": RuntimeError,
    },
    "pyodide.webloop": {"_initialize_event_loop": lambda: None},
    "pyodide._package_loader": {
        "SITE_PACKAGES": Path(site.getsitepackages()[0]),
        "DSO_DIR": Path("/usr/lib"),
        "init_loaded_packages": lambda: None,
    },
}

if __name__ == "sitecustomize":
    for name, members in _STAND_INS.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(members)
