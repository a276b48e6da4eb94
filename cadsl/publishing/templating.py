"""Renders the templates in `site/`. All that they print is escaped unless it is `Markup`."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from cadsl.files import data_folder
from cadsl.publishing.board_links import board_page
from cadsl.publishing.markup import markdown, script_json

_FIELD = re.compile(r"\{(\w+)\}")
# Nothing in a name may reorder the text around it, or fail to encode.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def render(template: str, *, root: str | None = None, **values: Any) -> str:
    """`root` leads from the page to the top of its site, as in `../../`.

    With none the page stands alone, and carries its styles and scripts inside it.
    """
    page = environment().get_template(template).render(root=root, **values)
    return _UNPRINTABLE.sub("\ufffd", page)


@cache
def environment() -> Environment:
    made = Environment(
        loader=FileSystemLoader(data_folder("site")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    made.filters.update(markdown=markdown, script_json=script_json)
    made.globals.update(
        board_page=board_page,
        asset=asset,
        has_board=False,
        language="en",
        direction="ltr",
        _=wording({}),
    )
    return made


@cache
def asset(name: str) -> Markup:
    """One of our own styles or scripts, by its path under `site/`."""
    return Markup((data_folder("site") / name).read_text(encoding="utf-8"))


def wording(translations: Mapping[str, str]) -> Callable[..., str]:
    """The `_` of templates. It gives plain text, so a translation cannot bring in markup."""

    def say(text: str, **values: object) -> str:
        text = translations.get(text, text)
        return _FIELD.sub(lambda at: str(values.get(at[1], at[0])), text) if values else text

    return say
