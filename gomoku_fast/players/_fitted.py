from gomoku_fast.players._weights import Weights, _pairs

_M = _pairs((0, 0, 1, 2, 3, 5, 14, 18, 20, 24, 70, 80, 80, 200, 200))
_W = _pairs((0, 0, 1, 2, 3, 4, 11, 14, 16, 18, 45, 50, 50, 100, 200))
_A = _pairs((0, 1, 2, 4, 5, 8, 17, 21, 23, 22, 40, 46, 20, 80, 80))
_D = _pairs((0, 1, 1, 2, 3, 4, 10, 12, 13, 14, 30, 34, 20, 80, 80))
WITHOUT_GRAVITY = Weights(_M, _W, _A, _D, ((0,) * 5, (0,) * 5))
