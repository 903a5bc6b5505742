"""Lessons, which are Markdown: a title, and under each further heading some text and a lab link."""

import re
from functools import cache
from itertools import groupby, pairwise
from urllib.parse import parse_qsl

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from pydantic import BaseModel, ValidationError

from grabcat.lab.inputs import TITLES
from grabcat.lab.setup import MOST_PARTS, LabState
from grabcat.runtime.assets import ASSETS
from grabcat.runtime.errors import InputError, TooLargeError, describe_errors
from grabcat.runtime.markdown import markdown, markdown_line

MOST_LETTERS = 200_000
MOST_CHOICES = 8
BUILT_IN = ("kmeans", "hierarchies", "beyond")

_CHOICE = re.compile(r"\[([ xX]?)\]\s+(.+)", re.DOTALL)
# A lab address that was pasted from the address bar, without the punctuation after it.
_PASTED = re.compile(r"(?<!\S)(?:https?://[^\s/]+)?/lab\?[^\s<>()]*[\w=%]")
_LAB_LINK = re.compile(r"/lab/?(?:#.*)?|(?:https?://[^/]+)?/lab/?\?([^#]*)(?:#.*)?")
# Some editors begin a file with settings between two lines of dashes.
_FRONT_MATTER = re.compile(r"\A---\s*\n\w[\w-]*:.*?\n---[ \t\r]*\n", re.DOTALL)
# A lesson's links drop these. They say where the reader is, and not what the view shows.
_NOT_KEPT = ("lesson", "part", "reveal", "follow")


class Choice(BaseModel):
    text: str
    right: bool = False


class Part(BaseModel):
    title: str
    text: str = ""  # plain, with a line for each paragraph
    query: str = ""  # of its view of the lab
    choices: list[Choice] = []

    @property
    def state(self) -> LabState:
        return LabState.model_validate(dict(parse_qsl(self.query)))


class Lesson(BaseModel):
    title: str
    parts: list[Part]


def _link_pasted_addresses(state: StateCore) -> None:
    """Runs before a paragraph is parsed, so that a * in an address does not become emphasis."""
    for token in state.tokens:
        if token.type == "inline":
            token.content = _PASTED.sub(r"[this view](<\g<0>>)", token.content)


_PARSER = MarkdownIt("commonmark", {"html": False})
_PARSER.core.ruler.before("inline", "pasted", _link_pasted_addresses)


@cache
def built_in(name: str) -> str:
    return (ASSETS / "data" / "lessons" / f"{name}.md").read_text(encoding="utf-8")


def read_lesson(text: str) -> Lesson:
    if len(text) > MOST_LETTERS:
        raise TooLargeError(f"A lesson can be at most {MOST_LETTERS:,} characters long.")
    # Text copied from a web page may have a no-break space after a heading's ##.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    tokens = _PARSER.parse(_FRONT_MATTER.sub("", text))
    starts = [at for at, one in enumerate(tokens) if one.type == "heading_open" and not one.level]
    if not starts:
        raise InputError("A lesson begins with its title, on a line such as “# My lesson”.")
    sections = [tokens[start:stop] for start, stop in pairwise([*starts, len(tokens)])]
    sections[0][3:3] = tokens[: starts[0]]  # text above the title goes below its three tokens
    parts: list[Part] = []
    for section in sections:
        # A part without a link stays on the view before it.
        parts.append(_read_part(section, parts[-1].query if parts else ""))
    opening = parts[0]
    has_more_than_a_title = opening.text or opening.query or opening.choices
    parts = parts if has_more_than_a_title else parts[1:]
    if len(parts) > MOST_PARTS:
        raise TooLargeError(f"A lesson can have at most {MOST_PARTS} parts.")
    return Lesson(title=opening.title, parts=parts)


def with_part(text: str, part: Part) -> str:
    """The lesson's Markdown with one more part. What the teacher typed is escaped."""
    link = f"[Open in the lab](/lab?{_checked_query(part.query, part.title)})"
    answers = [("x" if one.right else " ", markdown_line(one.text)) for one in part.choices]
    choices = [f"- [{mark}] {answer}" for mark, answer in answers if answer]
    blocks = [text.rstrip(), f"## {markdown_line(part.title)}", markdown(part.text), link]
    return "\n\n".join(filter(None, [*blocks, "\n".join(choices)])) + "\n"


def _read_part(tokens: list[Token], query: str) -> Part:
    lines, choices, links = [], [], list[str]()
    heading = tokens[1].children or []
    title = _words(heading, links).strip() or "Untitled"
    bullet = ""
    for token in tokens[2:]:
        if token.type == "list_item_open":
            bullet = f"{token.info}. " if token.info else "• "
        elif line := _paragraph(token.children, links) if token.children else token.content.strip():
            if bullet and (choice := _CHOICE.fullmatch(line)):
                choices.append(Choice(text=choice[2], right=bool(choice[1].strip())))
            else:
                lines.append(bullet + line)
            bullet = ""
        elif token.type == "list_item_close":
            bullet = ""
    links = list(dict.fromkeys(links))
    if len(links) > 1:
        raise InputError(
            f"The part “{title}” has {len(links)} lab links. Give each its own heading."
        )
    if len(choices) > MOST_CHOICES:
        raise InputError(f"The part “{title}” has over {MOST_CHOICES} answers to choose from.")
    query = _checked_query(links[0], title) if links else query
    return Part(title=title, text="\n".join(lines), query=query, choices=choices)


def _paragraph(tokens: list[Token], links: list[str]) -> str:
    """A paragraph as plain text. A lab link that stands alone on its line is left out."""
    lines = []
    for is_break, group in groupby(tokens, lambda token: token.type.endswith("break")):
        if not is_break:
            line, before = list(group), len(links)
            words = _words(line, links)
            if len(links) == before or _has_words_outside_links(line):
                lines.append(words)
    return " ".join(lines).strip()


def _has_words_outside_links(tokens: list[Token]) -> bool:
    in_link = False
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            in_link = token.type == "link_open"
        elif not in_link and re.search(r"\w", token.content):
            return True
    return False


def _words(tokens: list[Token], links: list[str]) -> str:
    """Text without its markup. The queries of its lab links are added to `links`."""
    words, address = [], ""
    for token in tokens:
        if token.type == "link_open":
            address = str(token.attrs["href"])
            if lab_link := _LAB_LINK.fullmatch(address):
                links.append(lab_link[1] or "")
                address = ""
        elif token.type == "link_close":
            # Other links cannot be clicked in a lesson, so their address is written out.
            words.append(f" ({address})" if address and token.markup != "autolink" else "")
        else:
            words.append(" " if token.type.endswith("break") else token.content)
    return "".join(words)


def _checked_query(query: str, title: str) -> str:
    """The query in its shortest form."""
    fields = {name: value for name, value in parse_qsl(query) if name not in _NOT_KEPT}
    wrong = f"The link in the part “{title}” is wrong:"
    if unknown := sorted(fields.keys() - LabState.model_fields.keys()):
        raise InputError(f"{wrong} the lab has no setting called “{unknown[0]}”.")
    try:
        state = LabState.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{wrong} {describe_errors(error.errors())}") from None
    is_named = state.input == "drawn" or any(state.input in group for group in TITLES.values())
    if not is_named and not state.input.startswith("photo-"):
        raise InputError(f"{wrong} the lab has no input called “{state.input}”.")
    return state.link().removeprefix("/lab?")
