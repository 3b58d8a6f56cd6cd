"""Messages for people, in the language that a front end has chosen. The library's own is English.

The catalogues are the .po files in each package's _locale folder; setup.py compiles them into one.
"""

import gettext
import os
from contextvars import ContextVar
from functools import cache
from numbers import Number
from string import Formatter
from typing import Any

LANGUAGES = ("en", "nl")

_DOMAIN = "gomoku_fast"
_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "_locale")
_SEPARATORS = {"en": {}, "nl": str.maketrans(",.", ".,")}  # of thousands and of decimals


class _LocalFormatter(Formatter):
    """Fills in a template's fields, with numbers as the chosen language writes them."""

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return local_digits(text) if isinstance(value, Number) else text


_FORMATTER = _LocalFormatter()
_chosen = ContextVar("language", default="en")  # so each thread or task may have its own


class Message(str):
    """A sentence in the chosen language. It keeps its `fields`, and its `english` form for JSON."""

    fields: dict[str, Any]
    english: str

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


@cache
def _catalogue_of(code: str) -> gettext.NullTranslations:
    """The translations into one language."""
    if code == "en":
        return gettext.NullTranslations()
    return gettext.translation(_DOMAIN, _FOLDER, [code])


def use_language(code: str) -> None:
    """Choose the language of the present context, and of the jobs that it starts."""
    _chosen.set(code)


def translate_libraries(code: str) -> None:
    """Choose the language of click's own messages. gettext has only one for the whole process."""
    gettext.bindtextdomain(_DOMAIN, _FOLDER)
    gettext.textdomain(_DOMAIN)
    os.environ["LANGUAGE"] = code


def tr(template: str, /, **fields: Any) -> str:
    """Translate a sentence, and fill in its {fields}. Without fields, braces are plain text."""
    return _message(template, template and _catalogue_of(_chosen.get()).gettext(template), fields)


def tr_plural(one: str, many: str, number: int, /, **fields: Any) -> str:
    """As `tr`, for a sentence whose form depends on its field `number`."""
    translated = _catalogue_of(_chosen.get()).ngettext(one, many, number)
    return _message(one if number == 1 else many, translated, {"number": number, **fields})


def phrase(template: str) -> str:
    """Marks a constant for the catalogue. `tr` translates it where it is used."""
    return template


def in_english(value: Any) -> Any:
    """A Message as it would be in English; anything else as it is."""
    return value.english if isinstance(value, Message) else value


def dutch(word: str) -> str:
    """The Dutch for a `phrase`, whatever the chosen language: Dutch answers always work."""
    return _catalogue_of("nl").gettext(word)


def local_digits(number: str) -> str:
    """A number such as 1,024.5 with the separators of the chosen language."""
    return number.translate(_SEPARATORS[_chosen.get()])


def _message(template: str, translated: str, fields: dict[str, Any]) -> Message:
    """The filled-in translation."""
    message = Message(_FORMATTER.format(translated, **fields) if fields else translated)
    english = {name: in_english(value) for name, value in fields.items()}
    message.fields, message.english = fields, template.format(**english) if fields else template
    return message
