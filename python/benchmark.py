"""Times the installed package beside a plain Python breadth-first search. Run it while nothing else does."""

import statistics
import time
from collections import deque
from collections.abc import Callable

import redcar

ROUNDS = 5


def plain_search(board: redcar.Board) -> int | None:
    """The least moves, with a tuple of positions for a state and an integer for its cells."""
    masks: list[list[int]] = []
    start: list[int] = []
    for _, axis, row, column, length in board.pieces:
        across = axis == "horizontal"
        line = [row * board.width + at for at in range(board.width)]
        if not across:
            line = [at * board.width + column for at in range(board.height)]
        masks.append([sum(1 << cell for cell in line[at : at + length]) for at in range(len(line) - length + 1)])
        start.append(column if across else row)
    target = [piece[0] for piece in board.pieces].index(board.target)
    walls = sum(1 << (row * board.width + column) for row, column in board.walls)
    seen, queue = {tuple(start)}, deque([(tuple(start), 0)])
    while queue:
        state, depth = queue.popleft()
        taken = walls + sum(own[at] for own, at in zip(masks, state, strict=True))
        for piece, (own, at) in enumerate(zip(masks, state, strict=True)):
            others = taken - own[at]
            for way in (range(at - 1, -1, -1), range(at + 1, len(own))):
                for to in way:
                    if own[to] & others:
                        break
                    if piece == target and to == len(own) - 1:
                        return depth + 1
                    after = (*state[:piece], to, *state[piece + 1 :])
                    if after not in seen:
                        seen.add(after)
                        queue.append((after, depth + 1))
    return None


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    boards = redcar.read("@small")
    assert [plain_search(board) for board in boards] == [redcar.solve(board).cost for board in boards]
    ratios = [
        seconds(lambda: [plain_search(board) for board in boards])
        / seconds(lambda: [redcar.solve(board) for board in boards])
        for _ in range(ROUNDS)
    ]
    print(f"solve: {statistics.median(ratios):.0f} times as fast as plain Python")

    env = redcar.RushHourEnv(puzzles=boards)
    env.reset(seed=0)
    actions = []
    for number in range(100_000):
        legal = list(env.legal_actions().values())
        actions.append(legal[number * 7919 % 101 % len(legal)])
        env.step(actions[-1])

    def replay() -> None:
        env.reset(seed=0)
        for action in actions:
            env.step(action)

    print(
        f"environment: {len(actions) / statistics.median(seconds(replay) for _ in range(ROUNDS)):,.0f} steps a second"
    )

    oracle = redcar.Oracle(boards[0])
    nearby = [boards[0].play(move) for move in boards[0].legal_moves()] * 20_000
    for name, ask in [("distance", oracle.distance), ("best_moves", oracle.best_moves)]:
        times = [seconds(lambda: [ask(board) for board in nearby]) for _ in range(ROUNDS)]  # noqa: B023 (called at once)
        print(f"oracle.{name}: {len(nearby) / statistics.median(times):,.0f} answers a second")


if __name__ == "__main__":
    main()
