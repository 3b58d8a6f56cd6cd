"""The search for the best few moves: iterative deepening over alpha_beta.pxi."""
cimport cython
from libc.limits cimport INT_MAX
from libc.math cimport log
from libc.stdint cimport INT64_MAX, int16_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from gomoku_fast._common.packed cimport NO_CELL, PACKED_CELLS
from gomoku_fast._patterns.board cimport (
    CELL_BITS, CELL_MASK, DECIDED, FORCES, MAX_PLY, OPEN, PRESSES, WIN, WINS, MoveList,
    PatternBoard, PatternPosition, VcfSearch, evaluate, find_vcf, has_any, has_threat, is_foul,
    is_playable, is_threatened, list_blocks, list_moves, list_sensible, mover, put, rank_by_policy,
    ranked, settle, sort_moves, stone_key, take_back, take_best,
)
from gomoku_fast._runtime.control cimport Buffer, Control, Watch, interrupted, new_watch
from gomoku_fast._runtime.native cimport atomic_read, atomic_write, prefetch

include "transpositions.pxi"

cdef enum:
    PLY = 8  # depth is counted in eighths of a move
    CLOCK_EVERY = 64  # nodes
    ROOT_RADIUS = 3  # of the cells around the stones that are tried as the move itself
    DEEPEST = 60
    FIRST_WINDOW = 40  # around the last score
    LINE_NODES = 1000  # for each move of a decided line

ENTRY_BYTES = sizeof(EntrySlot)
SEEN_WIN_SCORE, DECIDED_SCORE = WIN, DECIDED


cdef struct SearchState:  # which one thread owns
    PatternBoard* board
    Buckets table
    Watch watch
    int64_t nodes
    int64_t node_limit
    bint stopped  # once set, no score that is returned means anything
    VcfSearch vcf
    int* move_stack  # room for board.cells + 1 moves at each ply
    int killers[MAX_PLY]  # the move that last refuted a sibling
    int16_t history[2][PACKED_CELLS]  # how often a move was the best of late


include "alpha_beta.pxi"


cdef int ending_score(PatternBoard* board, int cell) noexcept nogil:
    """The score of a move that wins or loses on the spot, and otherwise OPEN."""
    if has_threat(board, mover(board), cell, WINS):
        return WIN - board.ply - 1
    return -(WIN - board.ply - 1) if is_foul(board, cell) else OPEN


cdef int evident_score(PatternBoard* board, int cell) noexcept nogil:
    """The score of a move if the shapes alone decide it, and otherwise OPEN."""
    cdef int block, score = ending_score(board, cell)
    if score != OPEN:
        return score
    put(board, cell)
    score = settle(board, &block)
    take_back(board)
    return score if score == OPEN else -score


cdef void promote(int* moves, int number) noexcept nogil:
    """Bring a move to the front, and keep the order of the others."""
    cdef int cell = moves[number]
    while number > 0:
        moves[number] = moves[number - 1]
        number -= 1
    moves[0] = cell


cdef int search_moves(SearchState* search, MoveList* found, int alpha, int beta,
                      int depth) noexcept nogil:
    """The best score among the moves. One that beats alpha comes first, even if time runs out."""
    cdef int number, cell, score, reduction, best = -WIN, slowest_loss = 0
    for number in range(found.count):
        cell = found.moves[number]
        reduction = min(reduction_of(search, number, depth) * 3 // 4, depth - 2 * PLY)
        score = ending_score(search.board, cell)
        if score == OPEN:
            score = score_move(search, cell, number, alpha, beta, depth - PLY, reduction)
        if search.stopped:
            promote(found.moves, number if best <= -DECIDED else 0)  # anything but a known loss
            return best
        if score > alpha or score > -DECIDED >= best:
            promote(found.moves, number)
        if score > best:
            best, slowest_loss, alpha = score, number, max(alpha, score)
        if score >= beta:
            break
    if best <= -DECIDED:
        promote(found.moves, slowest_loss)
    return best


cdef int aspiration_search(SearchState* search, MoveList* found, int guess,
                           int depth) noexcept nogil:
    """The score at one depth: first in a narrow window around the guess, then in wider ones."""
    cdef int margin = FIRST_WINDOW if depth > 3 * PLY and abs(guess) < DECIDED else 2 * WIN
    cdef int alpha = max(-DECIDED, guess - margin), beta = min(<int>DECIDED, guess + margin)
    cdef int score
    while True:
        score = search_moves(search, found, alpha, beta, depth)
        if search.stopped or alpha < score < beta or abs(score) >= DECIDED:
            return score
        margin *= 3
        if score <= alpha:
            alpha = max(-DECIDED, score - margin)
        else:
            beta = min(<int>DECIDED, score + margin)


cdef int expected_move(SearchState* search, int goal) noexcept nogil:
    """The move that the shapes dictate or the table remembers, or else NO_CELL.

    In a decided line the mover's score is `goal`. The winner then makes only moves that are known
    to reach it, and a short search finds the next four or the longest defence.
    """
    cdef PatternBoard* board = search.board
    cdef MoveList found = empty_list(search)
    cdef Entry entry = probe(&search.table, board.totals.key)
    cdef int block, score = settle(board, &block)
    list_sensible(board, &found, RADIUS)
    if score != OPEN or block != NO_CELL:
        return found.moves[0] if score >= goal or goal < DECIDED else NO_CELL
    if abs(goal) < DECIDED or shifted(entry.score, -board.ply) >= goal > 0:
        if 0 <= entry.move < board.cells and is_playable(board, entry.move):
            return entry.move
        return NO_CELL
    sort_moves(board, &found, 0, 1)
    search.nodes, search.node_limit, search.stopped = 0, LINE_NODES, False
    search.watch.until_look = INT64_MAX
    score = search_moves(search, &found, -DECIDED, DECIDED, PLY)
    return found.moves[0] if goal < 0 or score >= goal else NO_CELL


cdef int expected_line(SearchState* search, int* line, int score) noexcept nogil:
    """Continue the move in line[0], which has this score, for as long as the search can."""
    cdef PatternBoard* board = search.board
    cdef int count = 0
    while line[count] != NO_CELL:
        count += 1
        if ending_score(board, line[count - 1]) != OPEN or board.empties == 1 or count == DEEPEST:
            break
        put(board, line[count - 1])
        line[count] = expected_move(search, -score if count & 1 else score)
    while board.ply:
        take_back(board)
    return count


@cython.final
cdef class Search:
    """One thread's search. It keeps its history of good moves from one position to the next.

    The best `top` moves come first in `root`. Each is searched as the best of all that follow it,
    which is known as MultiPV.
    """

    cdef SearchState state
    cdef PatternPosition position  # holds the board
    cdef TranspositionTable table  # holds the buckets
    cdef Buffer stack_memory
    cdef MoveList root
    cdef int scores[PACKED_CELLS]  # by cell, the last that a move of the root was given
    cdef int top
    cdef bint in_use
    cdef readonly int depth  # of the last iteration that was finished
    cdef readonly int64_t nodes
    cdef readonly bint is_final  # a deeper search would change nothing

    def begin(self, Control control not None, PatternPosition position not None,
              TranspositionTable table not None, int top, bint hurries):
        """Take on a position. If it `hurries`, no time is spent on the score of a forced move."""
        cdef PatternBoard* board = position.board
        if self.in_use:
            raise RuntimeError("this search is already running")
        self.position = self.stack_memory = None
        self.stack_memory = Buffer(control, (MAX_PLY + 1) * (board.cells + 1) * sizeof(int))
        self.position, self.table, self.depth, self.nodes = position, table, 0, 0
        self.root = MoveList(<int*>self.stack_memory.data, 0)
        self.state.board, self.state.table = board, table.buckets
        self.state.move_stack = self.root.moves + board.cells + 1
        list_sensible(board, &self.root, ROOT_RADIUS)
        sort_moves(board, &self.root, 0, 1)
        if self.root.count < top:
            self.add_other_moves()
        self.top = max(1, min(top, self.root.count))
        self.score_at_sight()
        self.is_final = self.top == 1 and (self.is_decided(0) or self.root.count == 1 and hurries)

    cdef PatternBoard* ready(self) except NULL:
        """The board, unless there is none yet or another thread is searching it."""
        if self.position is None or self.in_use:
            raise RuntimeError("this search has no position, or is already running")
        return self.state.board

    cdef void add_other_moves(self) noexcept nogil:
        """Put the legal moves that do not look sensible after those that do."""
        cdef PatternBoard* board = self.state.board
        cdef MoveList others = MoveList(self.root.moves + self.root.count, 0)
        cdef uint8_t[PACKED_CELLS] is_listed
        cdef int cell, number
        memset(is_listed, 0, board.cells)
        for number in range(self.root.count):
            is_listed[self.root.moves[number]] = True
        for cell in range(board.cells):
            others.moves[others.count] = cell
            others.count += is_playable(board, cell) and not is_listed[cell]
        sort_moves(board, &others, 0, 1)
        self.root.count += others.count

    cdef void score_at_sight(self) noexcept nogil:
        """Give each move the value of the position, unless the shapes say more."""
        cdef PatternBoard* board = self.state.board
        cdef int cell, number, block, score, opinion = evaluate(board)
        for cell in range(board.cells):
            self.scores[cell] = opinion
        for number in range(self.top):
            cell = self.root.moves[number]
            score = evident_score(board, cell) if number else settle(board, &block)
            self.scores[cell] = opinion if score == OPEN else score
        self.sort_best()

    cdef void sort_best(self) noexcept nogil:
        """Sort the best moves by their scores. Equal ones keep their order."""
        cdef int* moves = self.root.moves
        cdef int number, place
        for number in range(1, self.top):
            place = number
            while place and self.scores[moves[place - 1]] < self.scores[moves[number]]:
                place -= 1
            promote(moves + place, number - place)

    cdef bint is_decided(self, int number) noexcept nogil:
        """Whether more search is of no use to one of the best moves."""
        return abs(self.scores[self.root.moves[number]]) >= DECIDED

    cdef int best_from(self, int number, int depth) noexcept nogil:
        """Find the best move from this place in the root on, put it there, and give its score."""
        cdef int rivals = 1 if self.top == self.root.count else self.root.count - number
        cdef MoveList found = MoveList(self.root.moves + number, rivals)
        cdef int first = found.moves[0], guess = self.scores[first]
        if self.is_decided(number) and (guess > 0 or rivals == 1):
            return guess
        cdef int score = aspiration_search(&self.state, &found, guess, depth)
        if self.state.stopped:
            return guess if found.moves[0] == first or abs(guess) < DECIDED else 0
        return score

    cdef void iterate(self) noexcept nogil:
        """Score the best moves at the next depth."""
        cdef int number, score, decided = 0
        for number in range(self.top):
            score = self.best_from(number, (self.depth + 1) * PLY)
            self.scores[self.root.moves[number]] = score
            if self.state.stopped:
                return
            decided += self.is_decided(number)
        self.sort_best()
        self.depth += 1
        self.is_final = decided == self.top or self.depth >= min(
            <int>DEEPEST, self.state.board.empties + 2)

    def deepen(self, Control control not None, int64_t node_limit):
        """Search one move deeper, and say whether `control` and the limit let that finish."""
        self.ready()
        self.state.watch, self.state.stopped = new_watch(control, CLOCK_EVERY), False
        self.state.nodes, self.state.node_limit, self.in_use = self.nodes, node_limit, True
        with nogil:
            self.iterate()
        self.nodes, self.in_use = min(self.state.nodes, node_limit), False
        return not self.state.stopped

    def follow(self, Search main not None):
        """Take over what another search of the same position has learned, so as to help it."""
        if self.ready().totals.key != main.ready().totals.key or self.root.count != main.root.count:
            raise ValueError("the two searches are of different positions")
        memcpy(self.root.moves, main.root.moves, main.root.count * sizeof(int))
        self.scores, self.depth, self.is_final = main.scores, main.depth, main.is_final
        self.state.history, self.state.killers = main.state.history, main.state.killers

    def scored_moves(self):
        """The score of each of the best (row, col), in order.

        After an iteration that did not finish, that holds only if there is just one.
        """
        cdef int cols = self.ready().packed.cols
        return {divmod(cell, cols): self.scores[cell] for cell in self.root.moves[:self.top]}

    def line_from(self, int row, int col, int score):
        """The play that the search expects from a move on, if that has this score."""
        cdef PatternBoard* board = self.ready()
        cdef int[DEEPEST + 1] line
        line[0] = row * board.packed.cols + col
        if not (0 <= line[0] < board.cells and is_playable(board, line[0])):
            raise ValueError("that is no move in the position of this search")
        cdef int count = expected_line(&self.state, line, score)
        return tuple([divmod(cell, board.packed.cols) for cell in line[:count]])
