"""When two spellings are one name, and when they may be."""

import re
import unicodedata

# Letters whose stroke or ligature Unicode does not take apart, and apostrophes that are letters.
_BARE = str.maketrans("øłđðħ\u0131", "olddhi", "\u02bc\u02bb\u02b9`")


def name_key(name: str) -> str:
    """Without case, accents, spaces or punctuation. `&` is `and`."""
    letters = unicodedata.normalize("NFKD", name.casefold()).casefold().translate(_BARE)
    letters = re.sub("[\u0300-\u036f]", "", letters).replace("æ", "ae").replace("œ", "oe")
    letters = letters.replace("&", "and")
    return "".join(c for c in letters if unicodedata.category(c)[0] not in "PZC") or name.strip()


def is_short_for(short: str, name: str) -> bool:
    """`Hartby`, `Sam` and `S. Hartby` are short for `Sam Hartby`."""
    few, whole = ([name_key(w) for w in re.findall(r"[^\s.]+", each)] for each in (short, name))
    if len(few) == len(whole) > 1 and len(few[0]) == 1:
        return few[1:] == whole[1:] and whole[0].startswith(few[0])
    return 0 < len(few) < len(whole) and few in (whole[: len(few)], whole[-len(few) :])


def is_near(one: str, other: str) -> bool:
    """A slip of the pen apart. `Side 1` and `Side 2` are not, nor `Team A` and `Team B`."""
    from rapidfuzz.distance import OSA

    marks = [re.findall(r"\d+|(?<= )\w$", each.casefold()) for each in (one, other)]
    if marks[0] != marks[1]:
        return False
    few, whole = sorted((one.split(), other.split()), key=len)
    # `Smyth` may be `Bob Smith`, so the shorter is set against the end of the longer too.
    keys = [name_key(" ".join(words)) for words in (few, whole, whole[-len(few) :])]
    shortest = min(map(len, keys))
    return (
        min(OSA.distance(keys[0], key) for key in keys[1:]) <= (shortest >= 3) + (shortest >= 9)
        or sorted(map(name_key, one.split())) == sorted(map(name_key, other.split()))
        or is_short_for(one, other)
        or is_short_for(other, one)
    )


def natural(name: str) -> list[tuple[int, str]]:
    """A key that sorts `round-2` before `round-10`."""
    parts = re.findall("([0-9]{0,99})([^0-9]*)", name.casefold())
    return [(int(digits or 0), rest) for digits, rest in parts]
