"""A game at the console: it shows the state turn by turn, and asks for moves and commands."""

import re
import time
from collections.abc import Callable, Iterable
from typing import TypeAlias

from gomoku_fast._cli.console import analysis, help_text
from gomoku_fast._cli.console.files import loaded_game, save_game
from gomoku_fast._cli.display import board_text, last_move_text, side_name, state_text
from gomoku_fast._cli.explanations import analysis_text, hint_text, names_of, sgf_comments
from gomoku_fast._cli.position import describe
from gomoku_fast._engine.evaluation import DEFAULT_MOVE_TIME
from gomoku_fast._game.notation import Cell, cell_name, cell_names, read_moves
from gomoku_fast._game.position import loses_at_once
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import brief, seconds
from gomoku_fast._runtime.errors import BudgetExceeded, UnreadableMove
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.dialogue import YES_OR_NO, Dialogue, Leave, read_number
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import either
from gomoku_fast.players._analysis import analyse
from gomoku_fast.players._game import Game, Phase

Commands: TypeAlias = dict[str, Callable[[], object]]

_HINTS = 3
_MOST_COLUMNS = 9  # up to here, a hint under gravity shows every column
_SPACE_IN_CELL = re.compile(r"(?<=[a-zA-Z])\s+(?=[0-9])")


class Prompt:
    """The dialogue about one Game with whoever is at the keyboard.

    The computer waits `delay` seconds before each move, for whoever watches.
    """

    def __init__(self, dialogue: Dialogue, game: Game, delay: float = 0.0) -> None:
        self._dialogue, self._say, self._game = dialogue, dialogue.say, game
        self._delay = delay and seconds("delay", delay)
        self._comments: dict[object, dict[int, str]] = {}  # of the last analysis, by its game

    def play_once(self) -> None:
        """Play to the end of the game."""
        self._begin()
        self._play_on()

    def play_with_rematches(self) -> None:
        """Play, and after each ending offer more, until the user leaves."""
        self._begin()
        while True:
            self._play_on()
            if self._has_human():
                self._say(tr("Type analyse to see which moves were mistakes."))
            ending = self._state()
            while self._state() == ending:
                self._dialogue.ask(self._question_after_game(), self._answer_after_game, tr("no"))

    def _state(self) -> object:
        """Differs after whatever calls for showing the board again."""
        game = self._game
        return game.number, game.board.move_count, game.phase

    def _has_human(self) -> bool:
        """Whether anyone at the keyboard plays."""
        return any(map(self._game.is_human, Stone))

    def _begin(self) -> None:
        """Play the opening if there is one, and say what is played, by whom, and how."""
        game = self._game
        if game.is_swap2:
            self._say(tr(help_text.SWAP2))
        while game.phase in (Phase.OPENING, Phase.CHOICE):
            who = tr("first") if game.actor is game.first else tr("second")
            (self._put_down if game.phase is Phase.OPENING else self._choose_colour)(who)
        sides = (f"{side_name(stone)}: {tr(seat.name)}." for stone, seat in game.seats.items())
        self._say(f"{describe(game.board)}. {' '.join(sides)}")
        if self._has_human():
            self._say(help_text.reminder(game))

    def _put_down(self, who: str) -> None:
        """Let a human add one stone to a swap2 opening, or the computer all of its stones."""
        board, made = self._game.board, self._game.board.move_count
        if self._game.actor.computer is not None:
            self._game.let_computer_act()
            names = cell_names(board.moves[made:])
            self._say(tr("The {who} player puts down {names}.", who=who, names=names))
            return
        self._say(f"\n{board_text(board)}")
        stone = tr("Opening stone {number}, {side}", number=made + 1, side=side_name(board.turn))
        question = tr("{stone}, by the {who} player:", stone=stone, who=who)
        self._dialogue.ask(question, self._answer_in_opening)

    def _answer_in_opening(self, text: str) -> None:
        """Act on a stone, or on a request for a hint."""
        if help_text.in_our_words(text).lower() == "hint":
            raise ValueError(tr("an opening is best if neither colour gets an advantage from it"))
        self._play_typed(text)

    def _choose_colour(self, who: str) -> None:
        """Let a player take a colour after a swap2 opening, or add stones instead."""
        game, chooser = self._game, self._game.actor
        if chooser.computer is None:
            self._say(f"\n{board_text(game.board)}")
            options = {phrase("black"): Stone.BLACK, phrase("white"): Stone.WHITE}
            more = {phrase("add"): None} if game.may_add_stones else {}
            offer = tr("black, white, or add two stones") if more else tr("black or white")
            question = tr("The {who} player's choice: {offer}?", who=who, offer=offer)
            game.choose(self._dialogue.ask_choice(question, options | more))
        else:
            game.let_computer_act()
        if game.phase is Phase.MOVE:
            colour = Stone.BLACK if game.seats[Stone.BLACK] is chooser else Stone.WHITE
            self._say(tr("The {who} player takes {side}.", who=who, side=side_name(colour)))

    def _play_on(self) -> None:
        """Take turns until the game is over. A human sees the board only when it is their turn."""
        game = self._game
        while game.phase is Phase.MOVE:
            before = self._state()
            if game.actor.computer is None or not self._has_human():
                self._show()
            elif game.board.move_count:
                self._say(last_move_text(game.board))
            if game.actor.computer is not None:
                time.sleep(self._delay)
                game.let_computer_act()
            while self._state() == before:
                number, side = game.board.move_count + 1, side_name(game.board.turn)
                question = tr("Move {number}, {side}:", number=number, side=side)
                self._dialogue.ask(question, self._answer)
        if game.resigned:
            side, winner = side_name(game.resigned), game.resigned.opponent.label
            self._say(tr("{side} resigns, so {winner} wins.", side=side, winner=winner))
        else:
            self._show()
            self._say(state_text(game.board))

    def _show(self) -> None:
        """Print the board and the number of moves made."""
        self._say(f"\n{board_text(self._game.board)}\n{last_move_text(self._game.board)}")

    def _answer(self, text: str) -> None:
        """Act on an answer at the move prompt. A wrong one raises ValueError."""
        if not self._obey(text, {**self._commands(), "resign": self._game.resign}):
            self._play_typed(text)

    def _play_typed(self, text: str) -> None:
        """Play exactly one move, so that nobody moves for the opponent."""
        board = self._game.board
        try:
            moves = read_moves(_SPACE_IN_CELL.sub("", text), board.rules)
        except UnreadableMove:
            moves = []
        if len(moves) != 1:
            fault = tr("more than one move") if moves else tr("not a move or a command")
            advice = tr("type {example}, or help", example=help_text.move_example(board))
            wrong = tr(
                "{typed} is {fault}; {advice}", typed=brief(text), fault=fault, advice=advice
            )
            raise ValueError(wrong if text else advice)
        board._play_all(moves)
        if not loses_at_once(board, move := board.undo()) or self._insists(move):
            self._game.play(move)

    def _insists(self, move: Cell) -> bool:
        """Say why a move is forbidden, and ask whether to play it."""
        cell, foul = (
            cell_name(*move),
            tr(help_text.FOUL_WORDS[str(self._game.board._foul_at(*move))]),
        )
        self._say(tr("{cell} makes {foul}, which renju forbids Black.", cell=cell, foul=foul))
        return self._dialogue.ask_yes_no(tr("That loses the game. Play it anyway?"), default=False)

    def _commands(self) -> Commands:
        """The words that both prompts take with nothing after them, beside `quit`."""
        dialogue, board, seed = self._dialogue, self._game.board, self._game.thinking.seed
        return {
            "hint": self._hint,
            **dict.fromkeys(("analyse", "analyze"), self._analyse),
            "count": lambda: analysis.count_continuations(dialogue, board, seed),
            "count recursive": lambda: analysis.count_as_the_exercise_does(dialogue, board),
            "board": self._show,
            "moves": lambda: self._say(cell_names(board.moves) or tr("No moves have been made.")),
            **dict.fromkeys(("help", "?"), lambda: self._say(help_text.commands(board))),
        }

    def _obey(self, text: str, commands: Commands) -> bool:
        """Carry out `text` if it is a command, and say whether it was."""
        word, *rest = help_text.in_our_words(text).split(maxsplit=1) or [""]
        with_more = {"undo": self._undo, "redo": self._redo, "save": self._save, "load": self._load}
        if word.lower() in with_more:
            with_more[word.lower()]("".join(rest))
        elif (words := " ".join([word, *"".join(rest).split()]).lower()) in commands:
            commands[words]()
        elif forms := [name for name in commands if name.split()[0] == word.lower()]:
            raise ValueError(
                tr("type {names} with nothing after it", names=either([tr(form) for form in forms]))
            )
        else:
            return False
        return True

    def _undo(self, typed: str) -> None:
        """Take back a resignation, a typed number of moves, or the human's move and its reply."""
        most = self._game.undoable
        if moves := self._game.undo(read_number(typed, 1, most) if typed and most else None):
            self._say(tr("Took back {moves}.", moves=_listed(moves)))

    def _redo(self, typed: str) -> None:
        """Make a typed number of moves again, or those of the last undo."""
        most = self._game.redoable
        moves = self._game.redo(read_number(typed, 1, most) if typed and most else None)
        self._say(tr("Played {moves} again.", moves=_listed(moves)))

    def _hint(self) -> None:
        """Show the best few moves on the board, and say what is proved about them."""
        board = self._game.board
        with self._dialogue.back_to_prompt():
            if self._game.phase is Phase.MOVE:
                self._say(tr("Thinking. Ctrl-C returns to the game."))
            is_narrow = board.gravity and board.cols <= _MOST_COLUMNS
            self._say(hint_text(self._game.hint(None if is_narrow else _HINTS), board))

    def _analyse(self) -> None:
        """Say the mistakes of the game so far, and keep them for `save`."""
        board, thinking = self._game.board, self._game.thinking
        move_time, nodes = thinking.move_time or DEFAULT_MOVE_TIME, thinking.nodes
        with self._dialogue.back_to_prompt():
            self._say(tr("Looking for mistakes. Ctrl-C returns to the game."))
            with progress_bar(phrase("Analysing")) as progress:
                found = analyse(
                    board, move_time=move_time, nodes=nodes, time_limit=None, progress=progress
                )
            self._say(analysis_text(found, board))
            if found.moves:
                self._say(tr("If you save the game now, the file gets these comments too."))
                self._comments = {(board.start, board.moves): sgf_comments(found, board)}

    def _save(self, typed: str) -> None:
        """Save the game with its players, and with its comments if it has been analysed."""
        game, board = self._game, self._game.board
        comments = self._comments.get((board.start, board.moves))
        names = {stone.value: seat.name for stone, seat in game.seats.items()}
        save_game(self._dialogue, board, typed, resigned=game.resigned, comments=comments, **names)

    def _load(self, typed: str) -> None:
        """Let the same players go on with the game in a file."""
        if (board := loaded_game(self._dialogue, self._game.board, typed)) is not self._game.board:
            try:
                self._game.load(board)
            except BudgetExceeded as error:
                raise ValueError(str(error)) from None
            self._begin()

    def _question_after_game(self) -> str:
        """The offer after an ending, with only the choices that apply."""
        game, choices = self._game, [tr("yes"), tr("no")]
        if game.first.name != game.second.name:
            choices.append(tr("swap colours"))
        if game.resigned or game.usual_undo:
            choices.append(tr("undo the ending"))
        return tr("A rematch? ({names}, save FILE)", names=", ".join(choices))

    def _answer_after_game(self, text: str) -> None:
        """Act on an answer to that offer. A wrong one raises ValueError."""
        text = help_text.in_our_words(text)
        text = {"swap colours": "swap", "undo the ending": "undo"}.get(text.lower(), text)
        more: Commands = {"rematch": self._rematch, "swap": lambda: self._rematch(swapped=True)}
        if self._obey(text, self._commands() | more):
            return
        if text.lower() not in YES_OR_NO:
            raise ValueError(tr("the game is over, and {text} is not a choice", text=brief(text)))
        if not YES_OR_NO[text.lower()]:
            raise Leave
        self._rematch()

    def _rematch(self, swapped: bool = False) -> None:
        """Start a new game."""
        try:
            self._game.rematch(swapped)
        except BudgetExceeded as error:
            raise ValueError(str(error)) from None
        self._say()
        self._begin()


def _listed(moves: Iterable[Cell]) -> str:
    """Such as "a1, b2 and c3"."""
    *first, last = names_of(moves)
    return tr("{names} and {last}", names=", ".join(first), last=last) if first else last
