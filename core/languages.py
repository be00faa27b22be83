"""Language tags. `pt` is Portugal's Portuguese, and `pt-BR` is Brazil's."""

import re
from functools import lru_cache

from leonardo.core.errors import InputError

LAST_RESORT = "en"
_ALIASES = {"1": "pt", "2": "en", "3": "es", "pt-PT": "pt"}
_WELL_FORMED = re.compile(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}")


@lru_cache(maxsize=256)
def normal_tag(tag: str) -> str:
    """One spelling for a language: `PT_br` is `pt-BR`, and `1` is `pt`."""
    base, *rest = re.split("[-_]", tag.strip())
    subtags = (part.title() if len(part) == 4 else part.upper() for part in rest)
    spelled = "-".join([base.lower(), *subtags])
    return _ALIASES.get(spelled, spelled)


def read_tag(given: object) -> str:
    """The normal tag, for a language under which something is to be stored."""
    tag = normal_tag(str(given))
    if given is None or not _WELL_FORMED.fullmatch(tag):
        raise InputError(f"language must be a tag such as en, es, pt or pt-BR; got {given!r}")
    return tag


def base_language(tag: str) -> str:
    return tag.partition("-")[0]


def fallbacks(*tags: str) -> list[str]:
    """The languages to try, in order: each tag and then its base, and English last."""
    chain = [language for tag in tags if tag for language in (tag, base_language(tag))]
    return list(dict.fromkeys([*chain, LAST_RESORT]))
