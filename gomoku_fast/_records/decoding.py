"""From a file's bytes to text. Only ASCII carries meaning, but names come in any encoding."""

import codecs
import re

_BY_MARK = (  # UTF-32 first: its little-endian mark starts with that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 256
# In Shift JIS, GBK and Big5 the second byte of a character may look like \ or ].
_MAY_HIDE_A_BRACKET = re.compile(rb"[\x81-\xfe][\\\]]")
_LINE_END = re.compile(r"\r+\n?")
_INVISIBLE = re.compile("[\ufeff\u200b]")


def readings(data: bytes) -> list[str]:
    """The texts that `data` may stand for, likeliest first, with \\n for each line end."""
    texts = (data.decode(encoding, "replace") for encoding in _encodings(data))
    return [_LINE_END.sub("\n", _INVISIBLE.sub("", text)).rstrip("\0\x1a") for text in texts]


def _encodings(data: bytes) -> list[str]:
    """The encodings worth trying: several only if they disagree on where an SGF value ends."""
    for mark, encoding in _BY_MARK:
        if data.startswith(mark):
            return [encoding]
    even, odd = (data[start:_SAMPLE:2] for start in (0, 1))
    if 2 * odd.count(0) > len(odd):
        return ["utf-16-le"]
    if 2 * even.count(0) > len(even):
        return ["utf-16-be"]
    first = "utf-8" if data.startswith(codecs.BOM_UTF8) or _is_utf8(data) else "latin-1"
    if b"\x1b$" in data:
        return [first, "iso2022_jp"]
    if first != "utf-8" and _MAY_HIDE_A_BRACKET.search(data):
        return [first, "gb18030", "cp932"]
    return [first]


def _is_utf8(data: bytes) -> bool:
    """Whether `data` is valid UTF-8."""
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
