"""Games at the console, shown turn by turn."""

import re
from collections.abc import Callable
from typing import TypeAlias

from gomoku_fast._board import Board
from gomoku_fast._cli.console import analysis, help_text
from gomoku_fast._cli.console.saving import save_game
from gomoku_fast._cli.console.seats import Thinking
from gomoku_fast._cli.display import board_text, last_move_text, moves_text, side_name, state_text
from gomoku_fast._cli.position import describe
from gomoku_fast._game.notation import cell_name, read_moves
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import UnreadableMove
from gomoku_fast._terminal.dialogue import YES_OR_NO, Dialogue, Leave

Commands: TypeAlias = dict[str, Callable[[], object]]

_SPACE_IN_CELL = re.compile(r"(?<=[a-zA-Z])\s+(?=[0-9])")


class Game:
    """A board, its two players and the dialogue with whoever is at the keyboard."""

    def __init__(
        self, dialogue: Dialogue, board: Board, black: str, white: str, thinking: Thinking
    ) -> None:
        self._dialogue = dialogue
        self._board = board
        self._thinking = thinking
        self._seats = thinking.seats(black, white)
        self._rematches = 0

    def play_once(self) -> None:
        """Play to the end of the game."""
        self._introduce()
        self._play_on()

    def play_with_rematches(self) -> None:
        """Play, and after each ending offer more, until the user leaves."""
        self._introduce()
        while True:
            self._play_on()
            while self._board.is_over:
                self._dialogue.ask(self._question_after_game(), self._answer_after_game, "no")

    def _introduce(self) -> None:
        """Say what is played, by whom, and how."""
        sides = (f"{side_name(stone)}: {seat.name}." for stone, seat in self._seats.items())
        self._dialogue.say(f"{describe(self._board)}. {' '.join(sides)}")
        if any(map(self._is_human, Stone)):
            self._dialogue.say(help_text.reminder(self._board))

    def _play_on(self) -> None:
        """Show the board and take a turn, until the game is over."""
        board = self._board
        while not board.is_over:
            self._show()
            if (computer := self._seats[board.turn].computer) is not None:
                computer(board)
                continue
            made = board.move_count
            while board.move_count == made:
                self._dialogue.ask(f"Move {made + 1}, {side_name(board.turn)}:", self._answer)
        self._show()
        self._dialogue.say(state_text(board))

    def _show(self) -> None:
        """Print the board and the number of moves made."""
        self._dialogue.say(f"\n{board_text(self._board)}\n{last_move_text(self._board)}")

    def _answer(self, text: str) -> None:
        """Act on an answer at the move prompt. A wrong one raises ValueError."""
        if not self._obey(text, self._commands()):
            self._move(text)

    def _move(self, text: str) -> None:
        """Play a typed move: exactly one, so that nobody moves for the opponent."""
        board, move = self._board, _SPACE_IN_CELL.sub("", text)
        try:
            moves = read_moves(move, board.cols, board.gravity)
        except UnreadableMove:
            moves = []
        if len(moves) != 1:
            fault = "not one move" if moves else "not a move or a command"
            advice = f"type {help_text.move_example(board)}, or help"
            raise ValueError(f"{brief(text)} is {fault}; {advice}" if text else advice)
        board.play_text(move)

    def _commands(self) -> Commands:
        """The words that both prompts take, beside `save` and `quit`."""
        dialogue, board = self._dialogue, self._board
        return {
            "undo": self._undo,
            "hint": lambda: analysis.give_hint(dialogue, board, self._thinking),
            "count": lambda: analysis.count_continuations(dialogue, board, self._thinking.seed),
            "count recursive": lambda: analysis.count_as_the_exercise_does(dialogue, board),
            "board": self._show,
            "moves": lambda: dialogue.say(moves_text(board) or "No moves have been made."),
            **dict.fromkeys(("help", "?"), lambda: dialogue.say(help_text.commands(board))),
        }

    def _obey(self, text: str, commands: Commands) -> bool:
        """Carry out `text` if it is a command, and say whether it was."""
        word, *rest = text.split(maxsplit=1) or [""]
        if word.lower() == "save":
            save_game(self._dialogue, self._board, "".join(rest))
        elif (words := " ".join(text.lower().split())) in commands:
            commands[words]()
        elif forms := [name for name in commands if name.split()[0] == word.lower()]:
            raise ValueError(f"type {' or '.join(forms)} with nothing after it")
        else:
            return False
        return True

    def _is_human(self, stone: Stone) -> bool:
        """Whether a human plays this colour."""
        return self._seats[stone].computer is None

    def _moves_to_undo(self) -> int:
        """How many moves lead back to before the asking human's last move; 0 if there is none."""
        board = self._board
        if self._is_human(board.turn) and board.move_count >= 2:
            return 2
        return int(board.is_over and board.move_count > 0 and self._is_human(board.turn.opponent))

    def _undo(self) -> None:
        """Take back the human's own last move, and the reply if there was one."""
        taken = [cell_name(*self._board.undo()) for _ in range(self._moves_to_undo())]
        if not taken:
            raise ValueError("there is no move of yours to undo")
        self._dialogue.say(f"Took back {' and '.join(reversed(taken))}.")

    def _question_after_game(self) -> str:
        """The offer after an ending, with only the choices that apply."""
        choices = ["yes", "no"]
        if self._seats[Stone.BLACK].name != self._seats[Stone.WHITE].name:
            choices.append("swap colours")
        if self._moves_to_undo():
            choices.append("undo the ending")
        return f"A rematch? ({', '.join(choices)}, save FILE)"

    def _answer_after_game(self, text: str) -> None:
        """Act on an answer to that offer. A wrong one raises ValueError."""
        text = {"swap colours": "swap", "undo the ending": "undo"}.get(text.lower(), text)
        if self._obey(text, {**self._commands(), "rematch": self._restart, "swap": self._swap}):
            return
        if text.lower() not in YES_OR_NO:
            raise ValueError(f"the game is over, and {brief(text)} is not a choice")
        if not YES_OR_NO[text.lower()]:
            raise Leave
        self._restart()

    def _swap(self) -> None:
        """Start a rematch with the colours exchanged."""
        self._seats = {stone: self._seats[stone.opponent] for stone in Stone}
        self._restart()

    def _restart(self) -> None:
        """Start a rematch from the start, with players who do not repeat their last game."""
        self._rematches += 1
        black, white = self._seats[Stone.BLACK].name, self._seats[Stone.WHITE].name
        self._seats = self._thinking.seats(black, white, self._rematches)
        while self._board.move_count:
            self._board.undo()
        self._dialogue.say()
        self._introduce()
