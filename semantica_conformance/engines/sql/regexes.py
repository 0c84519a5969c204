"""Rewrites a regular expression in the few forms that mean the same to XPath, RE2 and Java."""

import re
from functools import lru_cache
from typing import NamedTuple

from semantica_conformance.engines.sql.values import Untranslatable

_SETS = {r"\d": "0-9", r"\w": "0-9A-Za-z_", r"\s": r"\x09-\x0D\x20"}
_CONTROLS = {r"\n": "\n", r"\r": "\r", r"\t": "\t"}
_ESCAPED = r"\\[nrt\\|.?*+(){}\[\]^$/#&~-]|\\x[0-7][0-9A-Fa-f]"
_LISTED = rf"(?:{_ESCAPED}|[^\\\[\]-])"
_MEMBER = re.compile(rf"(\\[dws])|({_LISTED})(?:-({_LISTED}))?")
_TOKEN = re.compile(
    rf"""(?P<repeat>(?:[?*+]|\{{\d{{1,3}}(?:,\d{{0,3}})?\}})\??)
    |(?P<list>\[(?P<negated>\^?+)(?P<members>-?+(?:{_MEMBER.pattern})*+-?+)\])
    |(?P<set>\\[dwsDWS])
    |(?P<character>{_ESCAPED}|[^\\|.?*+(){{}}\[\]^$])
    |(?P<sign>\(\?:|[|.()^$])""",
    re.VERBOSE,
)


class Regex(NamedTuple):
    pattern: str
    only_on_ascii: bool
    """Whether engines may differ on other text, as they do on what a digit or a capital is."""
    may_match_nothing: bool


@lru_cache(maxsize=256)
def portable(pattern: str, flags: str = "") -> Regex:
    if not set(flags) <= {"i", "s"} or ("i" in flags and not pattern.isascii()):
        raise Untranslatable(f"a regular expression has the flags {flags}")
    signs = {"^": r"\A", "$": r"\z", ".": r"[\s\S]" if "s" in flags else r"[^\n]"}
    pieces, position, can_repeat = ["(?i)" * ("i" in flags)], 0, False
    while position < len(pattern):
        token = _TOKEN.match(pattern, position)
        if token is None or (token["repeat"] and not can_repeat):
            raise Untranslatable(f"engines may differ on the regular expression {pattern}")
        text, position = token[0], token.end()
        if token["list"]:
            text = f"[{token['negated']}{_members(token['members'])}]"
        elif token["set"]:
            text = f"[{'^' * text.isupper()}{_SETS[text.lower()]}]"
        elif token["character"]:
            text = _character(text)
        pieces.append(signs.get(text, text))
        can_repeat = not token["repeat"] and text not in ("(", "(?:", "|", "^", "$")
    written = "".join(pieces)
    try:
        compiled = re.compile(written.replace(r"\z", r"\Z"))
    except re.error as error:
        raise Untranslatable(f"{pattern} is no regular expression") from error
    only_on_ascii = "i" in flags or bool(re.search(r"\\[dwsDWS]", pattern))
    return Regex(written, only_on_ascii, compiled.search("") is not None)


def _members(members: str) -> str:
    if not members or re.search("--|&&|~~", members):  # operators, to some engines
        raise Untranslatable(f"engines may differ on the characters [{members}]")
    listed = (
        _SETS[named] if named else _character(first) + (last and f"-{_character(last)}")
        for named, first, last in _MEMBER.findall(members)
    )
    has_dash = "-" in _MEMBER.sub("", members)
    return "".join(listed) + _character("-") * has_dash


def _character(written: str) -> str:
    if written.startswith(r"\x"):
        return written
    character = _CONTROLS.get(written, written[-1])
    return (
        character if character.isalnum() or not character.isascii() else rf"\x{ord(character):02X}"
    )
