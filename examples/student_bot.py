"""A NIM bot for `drnim tournament`. It knows the base game, and hopes for the best elsewhere."""

input()  # "nim 1"
print("ready")
while True:
    try:
        key, *words = input().split()
    except EOFError:  # the tournament is over
        break
    if key == "piles":
        piles = [int(word) for word in words]
    if key == "moves":  # the last line of a request: answer with one of its words
        answer = words[0]
        for move in words:
            if "-" in move:  # "2-3" takes 3 stones from pile 2
                pile, stones = map(int, move.split("-"))
                value = 0
                for number, size in enumerate(piles, start=1):
                    value ^= (size - stones if number == pile else size) % 4
                if value == 0:  # the opponent is left with a lost position
                    answer = move
        print(answer)
