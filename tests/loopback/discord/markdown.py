"""Discord's markdown, read as its app reads it: left to right, by the first rule that fits."""

import re
from datetime import UTC, datetime

ESCAPE = re.compile(r"\\([^0-9A-Za-z\s])")
# A bare address is taken whole, backslashes and all.
ADDRESS = re.compile(r"""<(https?://[^\s>]+)>|(https?://[^\s<]*[^\s<.,:;"')\]])""")
REFERENCE = re.compile(r"<(@[!&]?|#|/[\w -]+:|a?:\w+:)(\d+)>")
TIMESTAMP = re.compile(r"<t:(-?\d{1,10})(?::[tTdDfFsSR])?>")
CODE_BLOCK = re.compile(r"```(?:[A-Za-z0-9_+.#-]+\n)?\n*(.+?)\n*```", re.DOTALL)
CODE_SPAN = re.compile(r"(`+)(.*?[^`])\1(?!`)", re.DOTALL)
PADDING_BESIDE_BACKTICK = re.compile(r"^ (?= *`)|(?<=`) $")
PLAIN_RUN = re.compile(r"(?:(?!http)[^\\`<*_~|\[\n])+")  # No rule but a line's starts inside it.
INVISIBLE = "\N{ZERO WIDTH SPACE}"


def _rules(*rules):
    return [(style, re.compile(pattern, re.DOTALL | re.ASCII)) for style, pattern in rules]


LINE_RULES = _rules(
    ("quote", r" *>>> (.*)"),
    ("quote", r" *> ([^\n]*)"),
    ("heading", r" *#{1,3} +([^\n]+)"),
    ("subtext", r"-# +([^\n]+)"),
    ("list", r" *[-*] +([^\n]+)"),
)
NUMBERED_ITEM = re.compile(r" *\d{1,9}\. +[^\n]+")
INLINE_RULES = _rules(
    ("italic", r"\*(?=\S)((?:\*\*|\\.|\s+(?:\\.|\*\*|[^\s*\\])|[^\s*\\])+?)\*(?!\*)"),
    ("italic", r"_((?:__|\\.|[^\\_])+?)_\b"),
    ("bold", r"\*\*((?:\\.|[^\\])+?)\*\*(?!\*)"),
    ("underline", r"__((?:\\.|[^\\])+?)__(?!_)"),
    ("strike", r"~~(.+?)~~"),
    ("spoiler", r"\|\|(.+?)\|\|"),
    ("link", r"\[((?:\\.|[^\[\]\\])+)\]\([^\s)]+\)"),
)


def render(source, names=None):
    """The text that a person reads, and its styled parts. `names` gives people's names by id."""
    reader = _Reader(names or {})
    return reader.read(source, at_line_start=True), reader.styled


class _Reader:
    def __init__(self, names):
        self.names = names
        self.styled = []

    def read(self, source, *, at_line_start=False):
        text, position = "", 0
        while position < len(source):
            piece, position = (
                (at_line_start and self._line(source, position))
                or self._literal(source, position)
                or self._reference(source, position)
                or self._inline(source, position)
                or (source[position], position + 1)
            )
            at_line_start = source[position - 1] == "\n"
            text += piece
        return text.replace(INVISIBLE, "")

    def _line(self, source, position):
        for style, pattern in LINE_RULES:
            if match := pattern.match(source, position):
                return self._nested(style, match, at_line_start=style == "quote")
        if match := NUMBERED_ITEM.match(source, position):  # Its number is still there to read.
            self.styled.append(("list", _Reader(self.names).read(match[0])))
        return None

    def _literal(self, source, position):
        if match := PLAIN_RUN.match(source, position):
            return match[0], match.end()
        if match := ESCAPE.match(source, position):
            return match[1], match.end()
        if match := CODE_BLOCK.match(source, position):
            return self._note("pre", match[1]), match.end()
        if match := CODE_SPAN.match(source, position):
            return self._note("code", PADDING_BESIDE_BACKTICK.sub("", match[2])), match.end()
        if match := ADDRESS.match(source, position):
            return match[1] or match[2], match.end()
        return None

    def _reference(self, source, position):
        if match := TIMESTAMP.match(source, position):
            moment = datetime.fromtimestamp(int(match[1]), UTC)
            return self._note("time", f"{moment:%d %B %Y %H:%M}"), match.end()
        if match := REFERENCE.match(source, position):
            return self._note("mention", self._name(match[1], int(match[2]))), match.end()
        return None

    def _name(self, sigil, number):
        if sigil.startswith("/"):
            return sigil.removesuffix(":")
        if sigil.endswith(":"):
            return sigil.removeprefix("a")
        return sigil[0] + self.names.get(number, "unknown")

    def _inline(self, source, position):
        matches = [
            (style, match)
            for style, pattern in INLINE_RULES
            if (match := pattern.match(source, position))
        ]
        # Where *, ** and *** compete, the longest wins.
        return matches and self._nested(*max(matches, key=lambda found: found[1].end()))

    def _nested(self, style, match, *, at_line_start=False):
        outer_place = len(self.styled)
        text = self.read(match[1], at_line_start=at_line_start)
        self.styled.insert(outer_place, (style, text))
        return text, match.end()

    def _note(self, style, text):
        self.styled.append((style, text.replace(INVISIBLE, "")))
        return text
