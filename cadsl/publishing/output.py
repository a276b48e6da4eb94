"""Writes a site into a folder. It replaces and deletes only what it wrote itself."""

from collections.abc import Mapping
from pathlib import Path

from cadsl.writing import OutputFolder, make_folder

MANIFEST = ".cadsl-site"  # each file that was written, with its hash


def write_site(folder: Path, files: Mapping[str, bytes], pruned: tuple[str, ...] = ()) -> list[str]:
    """`files` are keyed by their paths in the site. If any is in the way, none is written.

    Gives the files of earlier builds that are still there, though this one has no such file. In the
    folders that are `pruned`, to which nobody links, those are deleted.
    """
    make_folder(folder)
    site = OutputFolder(folder, folder / MANIFEST)
    site.write(files)
    earlier = [name for name in sorted(site.known) if name not in files]
    for name in earlier:
        path, inside = folder / name, ".." not in Path(name).parts
        if name.startswith(pruned) and inside and path.exists() and site.may_replace(name):
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
    left = [name for name in earlier if (folder / name).exists()]
    site.shorten_record([*files, *left])
    return left
