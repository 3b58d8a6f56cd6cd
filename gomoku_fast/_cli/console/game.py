"""Games at the console, shown turn by turn."""

import time
from collections.abc import Callable
from typing import TypeAlias

from gomoku_fast._board import Board
from gomoku_fast._cli.console import analysis, help_text
from gomoku_fast._cli.console.files import loaded_game, save_game
from gomoku_fast._cli.console.moving import History, play_typed_move
from gomoku_fast._cli.console.seats import Thinking, check_players
from gomoku_fast._cli.console.swap2 import Swap2
from gomoku_fast._cli.display import board_text, last_move_text, moves_text, side_name, state_text
from gomoku_fast._cli.position import describe
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal.dialogue import YES_OR_NO, Dialogue, Leave, read_number
from gomoku_fast._terminal.text import either
from gomoku_fast.players._swap2 import check_swap2

Commands: TypeAlias = dict[str, Callable[[], object]]


class Game:
    """A board, its two players and the dialogue with whoever is at the keyboard."""

    def __init__(
        self,
        dialogue: Dialogue,
        board: Board,
        black: str,
        white: str,
        thinking: Thinking,
        swap2: bool = False,
    ) -> None:
        if swap2:
            check_swap2(board.rules)
            if board.stone_count or board.turn is not Stone.BLACK:
                raise ValueError(
                    tr("a swap2 opening starts on the empty board, with Black to move")
                )
        check_players((black, white), board)
        self._dialogue, self._board, self._thinking, self._swap2 = dialogue, board, thinking, swap2
        self._names = black, white  # of the first player and the second
        self._seats = thinking.seats(black, white)
        self._history = History(board, kept=False)
        self._resigned: Stone | None = None
        self._rematches = 0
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
            if any(map(self._is_human, Stone)):
                self._dialogue.say(tr("Type analyse to see which moves were mistakes."))
            ending = self._state()
            while self._state() == ending:
                self._dialogue.ask(self._question_after_game(), self._answer_after_game, tr("no"))

    def _state(self) -> object:
        """Differs after whatever calls for showing the board again."""
        return self._history, self._board.move_count, self._resigned

    def _begin(self) -> None:
        """Play the opening if there is one, and say what is played, by whom, and how."""
        if self._swap2:
            seed = self._thinking.seed
            opening = Swap2(self._dialogue, self._board, seed and seed + (self._rematches << 64))
            self._seats = opening.play(*self._seats.values())
        self._history, self._resigned = History(self._board, kept=self._swap2), None
        sides = (f"{side_name(stone)}: {tr(seat.name)}." for stone, seat in self._seats.items())
        self._dialogue.say(f"{describe(self._board)}. {' '.join(sides)}")
        if any(map(self._is_human, Stone)):
            self._dialogue.say(help_text.reminder(self._board))

    def _play_on(self) -> None:
        """Show the board and take a turn, until the game is over."""
        while not (self._board.is_over or self._resigned):
            self._show()
            board, before = self._board, self._state()
            if (computer := self._seats[board.turn].computer) is not None:
                time.sleep(self._thinking.delay)
                computer(board)
            while self._state() == before:
                question = tr(
                    "Move {number}, {side}:",
                    number=board.move_count + 1,
                    side=side_name(board.turn),
                )
                self._dialogue.ask(question, self._answer)
        self._announce_ending()

    def _announce_ending(self) -> None:
        """Say who has won, and how."""
        if self._resigned:
            side, winner = side_name(self._resigned), self._resigned.opponent.label
            self._dialogue.say(tr("{side} resigns, so {winner} wins.", side=side, winner=winner))
        else:
            self._show()
            self._dialogue.say(state_text(self._board))

    def _show(self) -> None:
        """Print the board and the number of moves made."""
        self._dialogue.say(f"\n{board_text(self._board)}\n{last_move_text(self._board)}")

    def _answer(self, text: str) -> None:
        """Act on an answer at the move prompt. A wrong one raises ValueError."""
        if not self._obey(text, {**self._commands(), "resign": self._resign}):
            play_typed_move(self._dialogue, self._board, text)

    def _commands(self) -> Commands:
        """The words that both prompts take with nothing after them, beside `quit`."""
        dialogue, board = self._dialogue, self._board
        return {
            "redo": lambda: dialogue.say(self._history.redo()),
            "hint": lambda: analysis.give_hint(dialogue, board, self._thinking),
            **dict.fromkeys(("analyse", "analyze"), self._analyse),
            "count": lambda: analysis.count_continuations(dialogue, board, self._thinking.seed),
            "count recursive": lambda: analysis.count_as_the_exercise_does(dialogue, board),
            "board": self._show,
            "moves": lambda: dialogue.say(moves_text(board) or tr("No moves have been made.")),
            **dict.fromkeys(("help", "?"), lambda: dialogue.say(help_text.commands(board))),
        }

    def _obey(self, text: str, commands: Commands) -> bool:
        """Carry out `text` if it is a command, and say whether it was."""
        word, *rest = help_text.in_our_words(text).split(maxsplit=1) or [""]
        with_more = {"undo": self._undo, "save": self._save, "load": self._load}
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

    def _is_human(self, stone: Stone) -> bool:
        """Whether a human plays this colour."""
        return self._seats[stone].computer is None

    def _moves_to_undo(self) -> int:
        """How many moves lead back to before the asking human's last move; 0 if there is none."""
        board, depth = self._board, self._history.depth
        if self._is_human(board.turn) and depth >= 2:
            return 2
        return int(
            (board.is_over or depth == 1) and depth > 0 and self._is_human(board.turn.opponent)
        )

    def _undo(self, typed: str) -> None:
        """Take back a resignation, a typed number of moves, or the human's move and its reply."""
        if self._resigned and not typed:
            self._resigned = None
            return
        depth = self._history.depth
        moves = read_number(typed, 1, depth) if typed and depth else self._moves_to_undo()
        if not moves:
            raise ValueError(tr("there is no move of yours to undo"))
        self._resigned = None
        self._dialogue.say(self._history.undo(moves))

    def _resign(self) -> None:
        """Give up the game."""
        self._resigned = self._board.turn

    def _analyse(self) -> None:
        """Say the mistakes, and keep them for `save`."""
        comments = analysis.review_game(self._dialogue, self._board, self._thinking)
        self._comments = {(self._board.start, self._board.moves): comments}

    def _save(self, typed: str) -> None:
        """Save the game with its players, and with its comments if it has been analysed."""
        comments = self._comments.get((self._board.start, self._board.moves))
        names = {stone.value: seat.name for stone, seat in self._seats.items()}
        save_game(
            self._dialogue, self._board, typed, resigned=self._resigned, comments=comments, **names
        )

    def _load(self, typed: str) -> None:
        """Let the same players go on with the game in a file."""
        if (board := loaded_game(self._dialogue, self._board, typed)) is not self._board:
            try:
                check_players(self._names, board)
            except BudgetExceeded as error:
                raise ValueError(str(error)) from None
            self._board, self._swap2 = board, False
            self._begin()

    def _question_after_game(self) -> str:
        """The offer after an ending, with only the choices that apply."""
        choices = [tr("yes"), tr("no")]
        if len(set(self._names)) > 1:
            choices.append(tr("swap colours"))
        if self._resigned or self._moves_to_undo():
            choices.append(tr("undo the ending"))
        return tr("A rematch? ({names}, save FILE)", names=", ".join(choices))

    def _answer_after_game(self, text: str) -> None:
        """Act on an answer to that offer. A wrong one raises ValueError."""
        text = help_text.in_our_words(text)
        text = {"swap colours": "swap", "undo the ending": "undo"}.get(text.lower(), text)
        if self._obey(text, {**self._commands(), "rematch": self._restart, "swap": self._swap}):
            return
        if text.lower() not in YES_OR_NO:
            raise ValueError(tr("the game is over, and {text} is not a choice", text=brief(text)))
        if not YES_OR_NO[text.lower()]:
            raise Leave
        self._restart()

    def _swap(self) -> None:
        """Start a rematch with the first and the second player exchanged."""
        self._names = self._names[1], self._names[0]
        self._restart()

    def _restart(self) -> None:
        """Start a rematch from the start, with players who do not repeat their last game."""
        self._rematches += 1
        self._seats = self._thinking.seats(*self._names, self._rematches)
        while self._board.move_count:
            self._board.undo()
        self._dialogue.say()
        self._begin()
