"""RenLib's .lib: a tree of moves on 15x15, depth first. Its main line is read."""

from gomoku_fast._game.rules import Facts
from gomoku_fast._records.record import Record, RecordError, new_board, replay
from gomoku_fast._runtime.language import tr

MARK = b"\xffRenLib\xff"

_HEADER_BYTES = 20
_SIDE = 15
_HAS_SIBLING, _HAS_NO_CHILD, _HAS_COMMENT, _HAS_MORE_FLAGS = 0x80, 0x40, 0x28, 0x01
_HAS_LABEL = 0x01  # in the second of the further flag bytes


def read_renlib(data: bytes, wanted: Facts) -> Record:
    """Replay the nodes up to the first that has no child."""
    if not data.startswith(MARK):
        raise RecordError(tr("this is not a RenLib library, which starts with the word RenLib"))
    record = Record(new_board({"rows": _SIDE, "cols": _SIDE}, wanted))
    pairs = (data[at : at + 2] for at in range(_HEADER_BYTES, len(data) - 1, 2))
    for point, flags in pairs:
        if point:
            replay(record.board, _SIDE - 1 - (point >> 4), (point & 15) - 1, None)
        has_label = flags & _HAS_MORE_FLAGS and next(pairs, b"\0\0")[1] & _HAS_LABEL
        for _ in range(bool(flags & _HAS_COMMENT) + bool(has_label)):
            next((pair for pair in pairs if 0 in pair), None)  # skips a text
        if flags & _HAS_SIBLING:
            record.notes = [tr("it has other variations too; only the main line is read")]
        if flags & _HAS_NO_CHILD:
            return record
    raise RecordError(tr("the library ends before its main line does"))
