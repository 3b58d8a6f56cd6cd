"""Proofs under any rule: plain search on the linked cells, which assumes nothing about lines.

The defender always tries every legal move. The attacker tries only moves that threaten, which can
prove a win but never a draw, until an endgame is small enough to try everything.
"""
cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint64_t

from gomoku_fast._game.cells cimport AXES, EMPTY, Cell, Grid, undo_cell
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._game.rules cimport makes_line, play_cell
from gomoku_fast._runtime.control cimport Buffer, Control, Watch, interrupted, new_watch, poll
from gomoku_fast._runtime.key_table cimport KeyTable
from gomoku_fast._solving.search cimport steps_left

from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.limits import limit_met

cdef enum:
    ENDGAME = 30  # empty cells
    DEEPEST = 30  # moves of the attacker
    POLL_CELLS = 1 << 14
    WON = 1 << 20  # in the table, in place of 1 + the depth that was not enough


cdef int grade_of(Grid* grid, Cell* cell, int stone) noexcept nogil:
    """Roughly what `stone` on `cell` makes: 1 for a four, 2 for a three, and 3 for less."""
    cdef int axis, side, own, best = 0
    cdef Cell* other
    for axis in range(AXES):
        own = 1
        for side in range(2):
            other = cell
            for _ in range(grid.in_a_row - 2):
                other = other.neighbours[axis + AXES * side]
                if other == NULL or other.stone == stone ^ 1:
                    break
                own += other.stone == stone
        best = max(best, own)
    return min(3, max(1, grid.in_a_row - best))


cdef Cell* winning_cell(Grid* grid, int stone, Cell* likely) noexcept nogil:
    """An open cell on which `stone` makes a winning line, or NULL. `likely` is tried first."""
    cdef int slot
    if is_listed(grid, likely) and makes_line(grid, likely, stone):
        return likely
    for slot in range(grid.open_count):
        if makes_line(grid, grid.open_cells[slot], stone):
            return grid.open_cells[slot]
    return NULL


cdef inline bint is_listed(Grid* grid, Cell* cell) noexcept nogil:
    """Whether a cell, which may be NULL, is among the open ones."""
    return cell != NULL and cell.slot < grid.open_count and grid.open_cells[cell.slot] == cell


@cython.final
cdef class AnyRuleProver:
    """Asks whether one colour can force a win. It takes `board` as its scratch."""

    cdef LinkedBoard board
    cdef Grid* grid
    cdef Control control
    cdef Watch watch
    cdef KeyTable known  # positions with the attacker to move
    cdef Buffer key_memory
    cdef uint64_t* key  # a bit for each cell and colour
    cdef Cell* killers[2 * DEEPEST + 2]  # by ply: the move that last decided a position there
    cdef Cell* finisher  # the move that last completed a line
    cdef int64_t steps  # the most work that the job may have done; a move is one step
    cdef int attacker, ply
    cdef bint exhaustive, cut_short

    def __cinit__(self, Control control not None, LinkedBoard board not None, bint mover_attacks,
                  bint exhaustive, int64_t steps):
        self.board, self.grid, self.control, self.steps = board, board.ready(), control, steps
        self.attacker, self.exhaustive = self.grid.turn ^ (not mover_attacks), exhaustive
        cdef int words = self.grid.rows * self.grid.cols // 32 + 1
        self.key_memory, self.known = Buffer(control, 8 * words), KeyTable(control)
        self.key, self.watch = <uint64_t*>self.key_memory.data, new_watch(control, POLL_CELLS)
        self.known.reset(words, 1, False)
        self.known.lay_values(1)

    cdef int wins_after(self, Cell* cell, int depth) except -1 nogil:
        """Whether the attacker wins after this move, with `depth` more moves before the last."""
        cdef int bit = 2 * <int>(cell - self.grid.cells) + self.grid.turn, wins
        if interrupted(&self.watch, self.grid.open_count):
            poll(self.control)
        self.control.signals.work_done += 1  # only this thread writes it
        if self.control.signals.work_done >= self.steps:
            with gil:
                steps_left(self.control, self.steps)
        play_cell(self.grid, cell)
        self.key[bit >> 6] ^= (<uint64_t>1) << (bit & 63)
        self.ply += 1
        if self.grid.winner != EMPTY or self.grid.open_count == 0:
            wins = self.grid.winner == self.attacker
        else:
            wins = self.attack(depth) if self.grid.turn == self.attacker else self.defend(depth)
        self.ply -= 1
        self.key[bit >> 6] ^= (<uint64_t>1) << (bit & 63)
        undo_cell(self.grid, cell)
        return wins

    cdef int attack(self, int depth) except -1 nogil:
        """Whether the attacker, who is to move, wins with `depth` moves before the last."""
        cdef Cell* cell = winning_cell(self.grid, self.attacker, self.finisher)
        if cell != NULL:
            self.killers[self.ply] = self.finisher = cell
            return True
        self.cut_short |= depth == 0
        if depth == 0:
            return False
        cdef uint64_t outcome = self.known.value_for(self.key)[0]
        if outcome <= <uint64_t>depth:
            outcome = WON if self.try_attacks(depth) else depth + 1
            self.known.value_for(self.key)[0] = outcome
        return outcome == WON

    cdef int try_attacks(self, int depth) except -1 nogil:
        """Try the move that won last time, then fours, threes, and in an endgame all others."""
        cdef Cell* tried = self.killers[self.ply]
        cdef Cell* cell
        cdef int slot, grade, grades = 3 if self.exhaustive else 2
        if is_listed(self.grid, tried) and self.wins_after(tried, depth - 1):
            return True
        for grade in range(1, grades + 1):
            for slot in range(self.grid.open_count):
                cell = self.grid.open_cells[slot]
                if (cell != tried and grade_of(self.grid, cell, self.attacker) == grade
                        and self.wins_after(cell, depth - 1)):
                    self.killers[self.ply] = cell
                    return True
        return False

    cdef int defend(self, int depth) except -1 nogil:
        """Whether the attacker wins whatever the defender, who is to move, does."""
        cdef Cell* cell = winning_cell(self.grid, self.attacker ^ 1, NULL)
        cdef Cell* block = winning_cell(self.grid, self.attacker, self.finisher)
        cdef Cell* first = block if block != NULL else self.killers[self.ply]
        cdef int slot
        if cell == NULL and is_listed(self.grid, first) and not self.wins_after(first, depth):
            cell = first
        for slot in range(self.grid.open_count):
            if cell != NULL:
                break
            if self.grid.open_cells[slot] != first and not self.wins_after(
                    self.grid.open_cells[slot], depth):
                cell = self.grid.open_cells[slot]
        if cell != NULL:
            self.killers[self.ply] = cell
        return cell == NULL

    cdef bint decide(self, int depth) except -1:
        """Whether the attacker wins from the start. The deciding move is then the first killer."""
        cdef int wins
        self.cut_short = False
        with nogil:
            wins = self.attack(depth) if self.grid.turn == self.attacker else self.defend(depth)
        return wins

    cdef int first_move(self):
        """The cell of the mover's deciding move, as row * cols + col."""
        return self.killers[0] - self.grid.cells


cdef tuple forced_win(LinkedBoard board, Control control, int64_t steps):
    """As prove_under_any_rule, by threats alone; None once neither side has any left to try."""
    cdef AnyRuleProver prover
    cdef int depth, deepest = 3 if board.grid.empty_count <= ENDGAME else DEEPEST
    provers = [AnyRuleProver(control, board, attacks, False, steps) for attacks in (True, False)]
    for depth in range(deepest):
        for prover in list(provers):
            if prover.decide(depth):
                is_ours = prover.attacker == board.grid.turn
                return (1, prover.first_move()) if is_ours else (-1, None)
            if not prover.cut_short:
                provers.remove(prover)
    return None


def prove_under_any_rule(LinkedBoard board not None, Control control not None,
                         int64_t steps=INT64_MAX):
    """(1, 0 or -1 for the mover's win, draw or loss, a best cell or None if any will do)."""
    if board.is_over:
        raise ValueError("the game is over")
    if (proof := forced_win(board, control, steps)) is not None:
        return proof
    if board.grid.empty_count > ENDGAME:
        raise BudgetExceeded(limit_met("endgame", <int>ENDGAME))
    cdef AnyRuleProver prover = AnyRuleProver(control, board, True, True, steps)
    if prover.decide(DEEPEST):
        return 1, prover.first_move()
    prover = AnyRuleProver(control, board, False, True, steps)
    return (-1, None) if prover.decide(DEEPEST) else (0, prover.first_move())


def wins_in_time_under_any_rule(LinkedBoard board not None, Control control not None,
                                bint mover_attacks, int moves, int64_t steps=INT64_MAX):
    """As `wins_in_time` in rounds.pyx."""
    if board.is_over or not 1 <= moves <= 2 * DEEPEST + 2:
        raise ValueError("the game is over, or that is too far ahead")
    cdef AnyRuleProver prover = AnyRuleProver(control, board, mover_attacks, True, steps)
    cdef bint wins = prover.decide((moves - 1) // 2)
    return wins, prover.first_move() if wins == mover_attacks else None
