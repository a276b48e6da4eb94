"""The workflow that publishes a site with its board on GitHub Pages."""

import json
import re
import shlex
from collections.abc import Sequence

from cadsl.browser.runtime import pinned_version
from cadsl.faults import Place, error
from cadsl.files import data_folder

_OWN_FLAGS = ("--out", "--board", "--runtime")


def pages_workflow(install: str, branch: str, arguments: Sequence[str]) -> str:
    """`install` is what pip takes to install cadsl, and `arguments` are for `cadsl site`."""
    for word in (install, branch, *arguments):
        if "${{" in word:
            raise error(Place(word), "GitHub would run what follows '${{'.", "Leave that out.")
    for word in arguments:
        if word.partition("=")[0] in _OWN_FLAGS:
            raise error(Place(word), "The workflow gives this itself.", "Leave it out.")
    own = ["--out", "_site", "--board", "--runtime", "_runtime/node_modules/pyodide"]
    values = {
        "branch": branch,
        "install": shlex.join(["pip", "install", install]),
        "runtime": f"npm install --prefix _runtime pyodide@{pinned_version()}",
        "build": shlex.join(["cadsl", "site", *own, *arguments]),
    }
    template = (data_folder("site") / "pages-workflow.yml").read_text("utf-8")
    # A string of JSON is one of YAML too.
    return re.sub(r"{(\w+)}", lambda at: json.dumps(values[at[1]], ensure_ascii=False), template)
