"""A small league to publish, and a check of every link in a site."""

import posixpath
import re
from html import unescape
from urllib.parse import unquote, urlsplit

from PIL import Image

from cadsl.judging.source import Source
from cadsl.publishing.site import build_site
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from tiny_game import write_game

# Typed wherever a user's words can go. It has no double quote, so that it fits in a title.
MARKUP = "</script><img src=x onerror='alert(1)'> &amp;"

FILES = {
    "game": f"""\
        game race "Race {MARKUP}":
            text: A race. {MARKUP}
            default second
        """,
    "more": f"""\
        chapter "Resting {MARKUP}":
            text: On stopping. {MARKUP}

        rule rest "Resting":
            text: A runner on [the track](track) may rest for {{turns}} turns. {MARKUP}
            reading standing: He rests on his feet. {MARKUP}
            in logs: Write `R1 rest` once for all {{turns}} turns.
            switch sits against standing:
                yes: He may sit. {MARKUP}
            switch naps:
                no: He stays awake.
                yes: He may nap.
            correction twice: He could rest twice. {MARKUP}
            param turns = 2
            event Rested(runner: Runner) says "{{runner}} rests. {MARKUP}"
            draw spot(runner: Runner) as badge "#d01c3c" = yes
            verb rest(runner: Runner) in moves:
                require tally == 0 else "{{runner}} cannot rest now. {MARKUP}"
                tally = 1
                emit Rested(runner)
            example "Sitting down":
                with: sits
                runner R1 at 0,0
                R1 run 0,20    # illegal under track
            example "Only once {MARKUP}":
                runner R1 "{MARKUP}" at 0,0
                runner R2 at 1,0
                R1 rest
                R1 rest    # illegal

        rule hurdle "Hurdles {MARKUP}":
            text: Hurdles are for show.
        """,
    "guide": f"""\
        guide "Aids"

        rule guide.all "Aids":
            text: Aids.
            define "Stride {MARKUP}":
                Up to {{track.stride}} squares of [the track](track). {MARKUP}
            quick "Running {MARKUP}":
                track, rest
            sequence "What next {MARKUP}":
                A rest: run
                A run: run, rest
                run = [A run {MARKUP}](track)
            part "First {MARKUP}":
                rest
            lesson "The aim {MARKUP}":
                Go {{track.stride}} squares at a time along [the track](track). {MARKUP}
            picture "At the start {MARKUP}":
                runner R1 at 0,0
            picture "A rest":
                ...
                R1 rest
        """,
    "second": f"""\
        version second "Second {MARKUP}" amends first from 2024-05

        amend track because "Races were slow. {MARKUP}":
            param stride = 4

        repeal hurdle because "Nobody jumped."
        """,
    "third": """\
        draft third "Third" amends second

        rule rest.long "Long rests":
            text: A long [rest](rest) is allowed.
        """,
    "coach": """\
        overlay by-the-coach "By the coach"

        amend rest because "The coach says so.":
            switch naps = yes
        """,
    "sprint": f"""\
        proposal sprint "Sprint {MARKUP}":
            text: Go faster. {MARKUP}

        amend track because "Why not.":
            param stride = 9
        """,
}
PAGES = {
    "1-fixtures.md": f"""# Fixtures {MARKUP}

Mind [the stride](track), [long rests](rest.long) and [fees](fees.md#paying-late).

![The "cup"](cup.png) ![Last year's](https://example.org/cup.png)
""",
    "fees.md": f"## Paying *late*\n\nTell the [treasurer](mailto:a@example.org). {MARKUP}\n",
}
LOG = f"""game: race
rules: first
red: {MARKUP}
runner R1 "{MARKUP}" at 0,0
R1 run 0,3    # {MARKUP}
R1 run 0,7
"""

_ADDRESS = re.compile(r'<\w[^<>]*? (?:href|src|action)="([^"]*)"')
_ID = re.compile(r'<\w[^<>]*? id="([^"]*)"')


def write_league(folder):
    game = write_game(folder, **FILES)
    (game / "pages").mkdir()
    for name, text in PAGES.items():
        (game / "pages" / name).write_text(text, "utf-8")
    (game / "far.match").write_text(LOG, "utf-8")
    Image.new("RGB", (8, 8), "gold").save(game / "pages" / "cup.png")
    return game


def site_of(game, logs=(), **options):
    matches = [Source(str(log)) for log in logs]
    return build_site(Loader(Library([game])), ["race"], matches, jobs=1, **options)


def destination(files, path):
    """Where a reader who asks for this page ends up."""
    onward = re.search(rb'http-equiv="refresh" content="0;url=(.*?)"', files.get(path, b"")[:400])
    return posixpath.normpath(f"{posixpath.dirname(path)}/{onward[1].decode()}") if onward else path


def link_faults(files):
    """Links that lead to no file or anchor, ids given twice, and all that loads from elsewhere."""
    pages = {name: content.decode() for name, content in files.items() if name.endswith(".html")}
    ids = {name: _ID.findall(text) for name, text in pages.items()}
    faults = [(name, "an id twice") for name in ids if len(ids[name]) != len(set(ids[name]))]
    seen = set()
    for name, text in pages.items():
        folder = posixpath.dirname(name)
        faults += [
            (name, url) for url in re.findall(r'<(?:img|script|link)[^>]*"(http[^"]*)', text)
        ]
        for address in set(_ADDRESS.findall(text)):
            if not address.startswith("#") and (folder, address) in seen:
                continue
            seen.add((folder, address))
            url = urlsplit(unescape(address))
            path = (
                posixpath.normpath(posixpath.join(folder, unquote(url.path))) if url.path else name
            )
            path = destination(files, path)
            found = path in files and (not url.fragment or url.fragment in ids[path])
            if not found and url.scheme not in ("http", "https", "mailto", "data"):
                faults.append((name, address))
    return faults
