// A student's right answer to `gomoku quiz`. test_quiz.py breaks it in each of the usual ways.
int m, n, h;
int board[400];

int stone(int i, int j) {
  if (i < 0 || i >= m || j < 0 || j >= n) return 0;
  return board[i * n + j];
}

int run(int i, int j, int di, int dj, int player) {
  int length = 0;
  while (length < h && stone(i + (length + 1) * di, j + (length + 1) * dj) == player) length++;
  return length;
}

bool won(int i, int j, int player) {
  const int di[] = {0, 1, 1, 1}, dj[] = {1, 0, 1, -1};
  for (int d = 0; d < 4; d++)
    if (1 + run(i, j, di[d], dj[d], player) + run(i, j, -di[d], -dj[d], player) >= h) return true;
  return false;
}

long long vervolg(int player, int empty) {
  if (empty == 0) return 1;
  long long games = 0;
  for (int cell = 0; cell < m * n; cell++) {
    if (board[cell]) continue;
    board[cell] = player;
    if (won(cell / n, cell % n, player)) games += 1;
    else games += vervolg(3 - player, empty - 1);
    board[cell] = 0;
  }
  return games;
}

int answer() {
  int questions, moves, i, j;
  std::cin >> questions;
  while (questions--) {
    std::cin >> m >> n >> h >> moves;
    for (int& cell : board) cell = 0;
    for (int move = 0; move < moves; move++) {
      std::cin >> i >> j;
      board[i * n + j] = 1 + move % 2;
    }
    std::cout << vervolg(1 + moves % 2, m * n - moves) << std::endl;
  }
  return 0;
}
