"""Builds a site that carries the board."""

from cadsl.browser.board_files import board_files
from cadsl.browser.offline import offline_files
from cadsl.browser.runtime import Runtime
from cadsl.publishing.site import Site
from cadsl.publishing.translation import ENGLISH


def with_board(site: Site, runtime: Runtime) -> Site:
    """`site` was built with links to a board."""
    loader, families, matches, *_ = site.inputs
    current = [family.default for family in families.values()]
    editions = [each for family in families.values() for each in family.editions()]
    translations = {each.tag: each.translations for each in site.languages if each.tag != ENGLISH}
    board = board_files(loader, current, editions, runtime, matches, translations)
    files = site.files | board.files
    return site._replace(files=files | offline_files(files, site.seldom_read, board.needed))
