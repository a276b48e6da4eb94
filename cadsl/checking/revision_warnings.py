"""What a league should know of its files, though they work: their age, an edit, an encoding."""

from collections.abc import Iterator

from cadsl.faults import Fault, Place
from cadsl.files import decode, encoding_notes
from cadsl.language.rulebook import Rulebook
from cadsl.versions.compiling import Request
from cadsl.versions.fitting import LeaguesFiles
from cadsl.versions.headings import WRITTEN_FOR, editions, remark
from cadsl.versions.loader import Loader


def revision_warnings(loader: Loader, rulebook: Rulebook) -> Iterator[Fault]:
    game, fit = rulebook.game, rulebook.fit
    request = Request(game, rulebook.version, rulebook.overlays)
    sources = loader.sources(game, (), Place(game))
    name = (rulebook.version, *rulebook.overlays)[-1]
    yield from fit.outdated
    for file, content in sources.items():
        if not content.isascii():
            notes = encoding_notes(decode(content, file), "This file")
            yield from (Fault(Place(file), note) for note in notes)
    if fit.doubtful:
        update = (
            f"Once it suits today's rules, add the line: {LeaguesFiles(loader, request).mark()}"
        )
        for fault in fit.misfits:
            cause = f"{fault.cause} So logs are judged by the rules of release {fit.written_for}."
            yield Fault(fault.place, cause, update)
        own = loader.leagues_part(request)
        unmarked = [file for file in own if not remark(own[file], WRITTEN_FOR)]
        for file in unmarked if not fit.misfits else ():
            cause = (
                f"This file may have been written for release {fit.written_for}. It seems to fit"
                " today's rules, so logs are judged by those, and told if the release differs."
            )
            yield Fault(Place(file, 1), cause, update)
    file = editions(sources).get(name, "")
    latest = next((each for each in loader.releases(game) if not each.shipped), None)
    if file and latest and sources[file] not in latest.sources.values():
        released = latest.hashes.get(request.label)
        if released not in (None, rulebook.hash) and file in loader.leagues_files(game, sources):
            cause = f"The logic of {name} has been edited since it was released as {released}."
            yield Fault(Place(file, 1), cause, "If the edit is to stay, run 'cadsl release' again.")
