# Many games side by side, for reinforcement learning. Each game is one block of memory that holds
# what both players see, so that an observation and a restart are each a single copy.


cdef struct GameHead:  # the start of a block
    int turn
    int empty


cdef struct BlockLayout:
    size_t heights  # the offset of an int for each column: its stones
    size_t words  # of each colour's rows, columns and diagonals as bits; see packed.pxd
    size_t views  # of each colour's observation: for each cell, its own stone and the opponent's
    size_t mask  # of a byte for each action
    size_t size
    size_t word_count  # for one colour; 0 if the board is too large, or the rule is not freestyle
    size_t cells
    size_t actions
    int rows
    int cols
    int in_a_row
    bint gravity


cdef inline bint add_to_block(BlockLayout* layout, char* game, int colour, int row,
                              int col) noexcept nogil:
    """Put a stone in a game, and say whether its bit words now hold a line."""
    cdef size_t cell = row * layout.cols + col, sides = layout.rows + layout.cols
    game[layout.views + 2 * (colour * layout.cells + cell)] = 1
    game[layout.views + 2 * ((colour ^ 1) * layout.cells + cell) + 1] = 1
    game[layout.mask + (col if layout.gravity else cell)] = layout.gravity and row + 1 < layout.rows
    (<int*>(game + layout.heights))[col] += 1
    (<GameHead*>game).empty -= 1
    if not layout.word_count:
        return False
    cdef uint32_t* words = <uint32_t*>(game + layout.words) + colour * layout.word_count
    cdef size_t upright = layout.rows + col, falling = 2 * sides + col + row
    cdef size_t rising = sides + layout.rows + col - row
    words[row] |= 1U << col
    words[upright] |= 1U << row
    words[rising] |= 1U << col
    words[falling] |= 1U << col
    return any_line(words[row], words[upright], words[rising], words[falling],
                    max(layout.rows, layout.cols), layout.in_a_row)


cdef int winner_by_links(BlockLayout* layout, char* game, Grid* grid, int colour,
                         int cell) noexcept nogil:
    """Who has won by a stone, under any rule and on any board. `grid` is scratch."""
    cdef char* view = game + layout.views
    cdef size_t place
    for place in range(layout.cells):
        grid.cells[place].stone = EMPTY - 2 * view[2 * place] - view[2 * place + 1]
    return winner_after(grid, grid.cells + cell, colour)


cdef BlockLayout block_layout(Grid* grid) noexcept:
    """Where a block keeps what."""
    cdef bint is_packed = grid.rule == FREESTYLE and max(grid.rows, grid.cols) <= 32
    cdef BlockLayout layout
    layout.rows, layout.cols, layout.cells = grid.rows, grid.cols, grid.rows * grid.cols
    layout.in_a_row, layout.gravity = grid.in_a_row, grid.gravity
    layout.actions = grid.cols if grid.gravity else layout.cells
    layout.word_count = 3 * (grid.rows + grid.cols) * is_packed
    layout.heights = sizeof(GameHead)
    layout.mask = layout.heights + grid.cols * sizeof(int)
    layout.views = layout.mask + layout.actions
    layout.words = (layout.views + 4 * layout.cells + 7) // 8 * 8
    layout.size = layout.words + 2 * layout.word_count * sizeof(uint32_t)
    return layout


@cython.final
cdef class GameBlocks:
    """`size` games from one board. Its methods keep the GIL, so threads can share it."""

    cdef LinkedBoard scratch  # only the stones of its cells change
    cdef Arena arena
    cdef BlockLayout layout
    cdef char* games
    cdef char* start
    cdef size_t size

    def __cinit__(self, LinkedBoard board not None, size_t size, Control control not None):
        self.scratch, self.arena, self.size = private_board(board), Arena(control), size
        self.layout = block_layout(&self.scratch.grid)
        self.games = <char*>self.arena.array(size + 1, self.layout.size)
        self.start = self.games + size * self.layout.size
        self.fill(self.start, board)

    cdef void fill(self, char* game, LinkedBoard board):
        """Make a block hold the stones and the turn of a board."""
        cdef Grid* grid = board.ready()
        cdef Cell cell
        if game_over(grid) or board.given_rules != self.scratch.given_rules:
            raise ValueError("the games of a batch must be unfinished, and have the same rules")
        memset(game, 0, self.layout.size)
        memset(game + self.layout.mask, 1, self.layout.actions)
        (<GameHead*>game)[0] = GameHead(grid.turn, self.layout.cells)
        for cell in grid.cells[:self.layout.cells]:
            if cell.stone != EMPTY:
                add_to_block(&self.layout, game, cell.stone, cell.row, cell.col)

    def resume(self, size_t number, LinkedBoard board not None):
        """Let one game go on from a board."""
        self.fill(self.games + number % self.size * self.layout.size, board)

    def reset(self):
        """Put every game back at the start."""
        cdef size_t number
        for number in range(self.size):
            memcpy(self.games + number * self.layout.size, self.start, self.layout.size)

    def turns(self):
        """For each game, 0 if Black is to move, and 1 if White is."""
        cdef size_t number
        return [(<GameHead*>(self.games + number * self.layout.size)).turn
                for number in range(self.size)]

    def step(self, const int64_t[::1] actions, int8_t[::1] seen not None,
             int8_t[::1] mask not None, float[::1] reward not None, uint8_t[::1] done not None):
        """Make any actions, and write what each mover then sees and may play.

        If an action is illegal none is made, and the result is the number of its game.
        """
        cdef BlockLayout layout = self.layout
        cdef size_t number, size = self.size, view = 2 * layout.cells
        cdef char* game = self.games
        cdef bint plays = actions is not None
        if (len(seen), len(mask), len(reward), len(done), len(actions) if plays else size) != (
                size * view, size * layout.actions, size, size, size):
            raise ValueError("the arrays do not fit the batch")
        for number in range(size * plays):
            if not (<uint64_t>actions[number] < layout.actions
                    and game[number * layout.size + layout.mask + actions[number]]):
                return number
        for number in range(size):
            if plays:
                done[number] = self.move(&layout, game, actions[number], &reward[number])
            memcpy(&seen[number * view], game + layout.views + (<GameHead*>game).turn * view, view)
            memcpy(&mask[number * layout.actions], game + layout.mask, layout.actions)
            game += layout.size

    cdef inline bint move(self, BlockLayout* layout, char* game, unsigned int action,
                          float* reward) noexcept:
        """Make a legal move, and say whether it ends the game, which then starts again."""
        cdef GameHead* head = <GameHead*>game
        cdef int mover = head.turn, row, col = action
        if layout.gravity:
            row = (<int*>(game + layout.heights))[col]
        else:
            row, col = action // <unsigned int>layout.cols, action % <unsigned int>layout.cols
        cdef int winner = mover if add_to_block(layout, game, mover, row, col) else EMPTY
        if not layout.word_count:
            winner = winner_by_links(layout, game, &self.scratch.grid, mover,
                                     row * layout.cols + col)
        head.turn, reward[0] = mover ^ 1, (winner == mover) - (winner == mover ^ 1)
        if winner == EMPTY and head.empty:
            return False
        memcpy(game, self.start, layout.size)
        return True
