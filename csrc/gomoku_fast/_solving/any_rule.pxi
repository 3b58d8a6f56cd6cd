# Proofs under any rule: plain search on the linked cells, which tries every move of both sides and
# assumes nothing about lines. It can show a draw, but only where few moves are left.

cdef enum:
    DEEPEST = 30  # moves of the attacker
    ANY_DEPTH = 255
    GRADES = 3  # of a move: it makes a four, a three, or less


cdef int grade_of(Grid* grid, Cell* cell, int stone) noexcept nogil:
    """Roughly what `stone` on `cell` makes with the stones nearby."""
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
    return min(<int>GRADES, max(1, grid.in_a_row - best))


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
@cython.internal
cdef class AnyRuleProver(Prover):
    """One attacker's question. Each turn starts again from the root, with what the table holds."""

    cdef LinkedBoard board
    cdef Grid* grid
    cdef StoneKey key  # only positions with the attacker to move go into the table
    cdef Cell* killers[2 * DEEPEST + 3]  # by ply: the move that last decided a position there
    cdef Cell* finisher  # the move that last completed a line
    cdef int attacker, ply, depth
    cdef bint cut_short  # by the depth
    cdef bint out_of_steps  # once set, no answer means anything

    def __cinit__(self, table, LinkedBoard board not None, bint mover_attacks, int spare):
        self.board = private_board(board)
        self.grid = self.board.ready()
        self.attacker = self.grid.turn ^ (not mover_attacks)
        self.depth = (self.grid.empty_count - spare - 1) // 2 if spare else DEEPEST
        set_key(&self.key, self.grid, self.attacker)
        if self.grid.empty_count - spare > 2 * DEEPEST + 2:
            raise ValueError("that is too far ahead")

    cdef bint wins_after(self, Cell* cell, int depth) noexcept nogil:
        """Whether the attacker wins after this move, with `depth` more moves before the last."""
        cdef int number = cell - self.grid.cells, colour = self.grid.turn
        cdef bint wins
        self.out_of_steps |= not spend(&self.effort, 1 + self.grid.open_count // 256)
        if self.out_of_steps:
            return colour == self.attacker  # which ends the loops above
        play_cell(self.grid, cell)
        toggle_stone(&self.key, colour, number)
        self.ply += 1
        wins = self.grid.winner == self.attacker if game_over(self.grid) else self.decide(depth)
        self.ply -= 1
        toggle_stone(&self.key, colour, number)
        undo_cell(self.grid, cell)
        return colour == self.attacker if self.out_of_steps else wins

    cdef bint decide(self, int depth) noexcept nogil:
        """Whether the attacker wins. The deciding move is then this ply's killer."""
        if self.grid.turn != self.attacker:
            return self.defend(depth)
        cdef Cell* cell = winning_cell(self.grid, self.attacker, self.finisher)
        if cell != NULL:
            self.killers[self.ply] = self.finisher = cell
            return True
        self.cut_short |= depth == 0
        return depth > 0 and self.recall_or_attack(depth)

    cdef bint recall_or_attack(self, int depth) noexcept nogil:
        """A table value has the least depth that won above the greatest that failed, or zeros."""
        cdef uint64_t* entry = find(&self.table.slots, self.key.hashed, self.key.words)
        cdef int known = 0 if entry == NULL else value_of(entry)
        cdef int won = known >> 8, failed = known & 255
        if self.ply and (0 < won <= depth or depth <= failed):
            self.cut_short |= depth <= failed < ANY_DEPTH
            return depth > failed
        cdef int64_t start = self.effort.spent
        cdef bint was_cut_short = self.cut_short
        self.cut_short = False
        cdef bint wins = self.attack(depth)
        if wins:
            won = depth
        else:
            failed = depth if self.cut_short else ANY_DEPTH
        if not self.out_of_steps:
            store(&self.table.slots, self.key.hashed, self.key.words, won << 8 | failed,
                  self.effort.spent - start)
        self.cut_short |= was_cut_short
        return wins

    cdef bint attack(self, int depth) noexcept nogil:
        """Try the move that won last time, and then the others by their grades."""
        cdef Cell* tried = self.killers[self.ply]
        cdef Cell* cell
        cdef int slot, grade
        if is_listed(self.grid, tried) and self.wins_after(tried, depth - 1):
            return True
        for grade in range(1, GRADES + 1):
            for slot in range(self.grid.open_count):
                cell = self.grid.open_cells[slot]
                if (cell != tried and grade_of(self.grid, cell, self.attacker) == grade
                        and self.wins_after(cell, depth - 1)):
                    self.killers[self.ply] = cell
                    return True
        return False

    cdef bint defend(self, int depth) noexcept nogil:
        """Whether the attacker wins whatever the defender, who is to move, does."""
        cdef Cell* block = winning_cell(self.grid, self.attacker, self.finisher)
        cdef Cell* cell = winning_cell(self.grid, self.attacker ^ 1, NULL)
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

    cdef Outcome advance(self, int64_t steps) except *:
        """Search until the question is answered or the steps are spent."""
        cdef bint wins
        self.cut_short = self.out_of_steps = False
        with nogil:
            wins = self.decide(self.depth)
        if self.out_of_steps:
            return UNKNOWN
        if wins == (self.grid.turn == self.attacker):
            self.move = self.killers[0] - self.grid.cells
        return ATTACKER_WINS if wins else DEFENDER_HOLDS
