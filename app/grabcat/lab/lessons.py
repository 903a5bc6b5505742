"""Lessons, which are Markdown: a title, and under each further heading some text and a lab link."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from urllib.parse import parse_qsl, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pydantic import BaseModel, ValidationError

from grabcat.lab.setup import MOST_PARTS, LabState
from grabcat.runtime.assets import ASSETS
from grabcat.runtime.errors import InputError, TooLargeError, describe_errors
from grabcat.runtime.markdown import markdown, markdown_line

MOST_LETTERS = 200_000
MOST_CHOICES = 8
BUILT_IN = ("kmeans", "hierarchies", "beyond")

_PARSER = MarkdownIt("commonmark", {"html": False})
_CHOICE = re.compile(r"\[([ xX]?)\]\s+(.+)", re.DOTALL)
_ADDRESS = re.compile(r"(?<!\S)(?:https?://[^\s/]+)?/lab\?\S*")
# These belong to the place where a view was seen, and not to the view.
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


@cache
def built_in(name: str) -> str:
    return (ASSETS / "data" / "lessons" / f"{name}.md").read_text(encoding="utf-8")


def read_lesson(text: str) -> Lesson:
    if len(text) > MOST_LETTERS:
        raise TooLargeError(f"A lesson can be at most {MOST_LETTERS:,} characters long.")
    tokens = _PARSER.parse(text)
    starts = [place for place, token in enumerate(tokens) if token.type == "heading_open"]
    if not starts:
        raise InputError("A lesson begins with its title, on a line such as “# My lesson”.")
    if len(starts) > MOST_PARTS + 1:
        raise TooLargeError(f"A lesson can have at most {MOST_PARTS} parts.")
    parts: list[Part] = []
    for start, stop in pairwise([*starts, len(tokens)]):
        # A part without a link stays on the view before it.
        parts.append(_read_part(tokens[start:stop], parts[-1].query if parts else ""))
    opening = parts[0]
    has_more_than_a_title = opening.text or opening.query or opening.choices
    return Lesson(title=opening.title, parts=parts if has_more_than_a_title else parts[1:])


def with_part(text: str, part: Part) -> str:
    """The lesson's Markdown with one more part. What the teacher typed is escaped."""
    link = f"[Open in the lab](/lab?{_checked_query(part.query, part.title)})"
    choices = (f"- [{'x' if one.right else ' '}] {markdown_line(one.text)}" for one in part.choices)
    blocks = [text.rstrip(), f"## {markdown_line(part.title)}", markdown(part.text), link]
    return "\n\n".join(filter(None, [*blocks, "\n".join(choices)])) + "\n"


def _read_part(tokens: list[Token], query: str) -> Part:
    title = "".join(_plain(tokens[1].children or [], [])).strip() or "Untitled"
    lines, choices, links = [], [], list[str]()
    in_list = 0
    for token in tokens[2:]:
        in_list += {"list_item_open": 1, "list_item_close": -1}.get(token.type, 0)
        line = "".join(_plain(token.children, links)) if token.children else token.content
        if in_list and (choice := _CHOICE.fullmatch(line)):
            choices.append(Choice(text=choice[2], right=bool(choice[1].strip())))
        elif line.strip():
            lines.append(("• " if in_list else "") + line.strip())
    if len(links) > 1:
        raise InputError(
            f"The part “{title}” has {len(links)} lab links. Give each its own heading."
        )
    if len(choices) > MOST_CHOICES:
        raise InputError(f"The part “{title}” has over {MOST_CHOICES} answers to choose from.")
    query = _checked_query(links[0], title) if links else query
    return Part(title=title, text="\n".join(lines), query=query, choices=choices)


def _plain(tokens: list[Token], links: list[str]) -> Iterator[str]:
    """The words of a paragraph. The queries of its lab links are added to `links`."""
    for token in tokens:
        if token.type == "link_open":
            href, start = str(token.attrs["href"]), tokens.index(token)
            is_lab = urlsplit(href).path == "/lab"
            links += [urlsplit(href).query] * is_lab
            # A link that stands alone is the part's view, and not a sentence.
            if is_lab and start == 0 and all(one.level for one in tokens[1:-1]):
                return
        elif token.type == "link_close":
            yield "" if is_lab else f" ({href})"
        elif token.type in ("softbreak", "hardbreak"):
            yield " "
        elif _ADDRESS.fullmatch(token.content.strip()):  # pasted from the address bar
            links.append(token.content.strip().partition("?")[2])
        else:
            yield token.content


def _checked_query(query: str, title: str) -> str:
    fields = {name: value for name, value in parse_qsl(query) if name not in _NOT_KEPT}
    try:
        return LabState.model_validate(fields).link().removeprefix("/lab?")
    except ValidationError as error:
        problem = describe_errors(error.errors())
        raise InputError(f"The link in the part “{title}” is wrong: {problem}") from None
