"""Times the installed package for results/python.md. Run it while nothing else does."""

import statistics
import time
from collections import deque
from collections.abc import Callable

import numpy as np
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


def rate(count: int, work: Callable[[], object]) -> str:
    return f"{count / statistics.median(seconds(work) for _ in range(ROUNDS)):,.0f}"


def solving(boards: list[redcar.Board]) -> None:
    assert [plain_search(board) for board in boards] == [redcar.solve(board).cost for board in boards]
    ratios = [
        seconds(lambda: [plain_search(board) for board in boards])
        / seconds(lambda: [redcar.solve(board) for board in boards])
        for _ in range(ROUNDS)
    ]
    print(f"solve: {statistics.median(ratios):.0f} times as fast as plain Python")


def callback(board: redcar.Board, batch: int) -> None:
    """The time is that of the whole search, with a heuristic that only returns zeros."""

    def search() -> redcar.Record:
        return redcar.solve(
            board, f"astar:batch={batch}", heuristic=lambda states: np.zeros(len(states)), node_limit=50_000
        )

    evaluations = rate(search().details["evaluations"], search)
    print(f"heuristic, {board.width}x{board.height}, batch={batch}: {evaluations} evaluations a second")


def arrays(board: redcar.Board) -> None:
    ready = redcar.Oracle(board)
    states = ready.arrays()[0]
    print(f"Oracle(board).arrays(): {rate(len(states), lambda: redcar.Oracle(board).arrays())} states a second")
    print(f"arrays() alone: {rate(len(states), ready.arrays)} states a second, of {len(states):,}")


def oracle(board: redcar.Board) -> None:
    ready = redcar.Oracle(board)
    states = ready.arrays()[0]
    print(f"planes(): {rate(len(states), states.planes)} states a second")
    nearby = [board.play(move) for move in board.legal_moves()] * 5000
    print(f"distance: {rate(len(nearby), lambda: list(map(ready.distance, nearby)))} answers a second")
    print(f"best_moves: {rate(len(nearby), lambda: list(map(ready.best_moves, nearby)))} answers a second")


def environments(steps: int = 64_000, copies: int = 64) -> None:
    """The policy is optimal, so about one step in eight is a reset. Its own time is included."""
    started = time.perf_counter()
    envs = redcar.RushHourVectorEnv(copies)
    print(f"the default pool: {time.perf_counter() - started:.1f} s")
    envs.reset(seed=0)

    def step_all() -> None:
        for _ in range(steps // copies):
            envs.step(envs.best_actions())

    print(f"vector environment, {copies} copies: {rate(steps, step_all)} steps a second")
    env = redcar.RushHourEnv(pool=64)
    env.reset(seed=0)

    def step_one() -> None:
        for _ in range(steps):
            if env.step(env.best_actions()[0])[2]:
                env.reset()

    print(f"single environment with a pool: {rate(steps, step_one)} steps a second")


def main() -> None:
    boards = redcar.read("@small")
    largest = max(boards, key=lambda board: len(redcar.Oracle(board)))
    solving(boards)
    for board, batch in [(largest, 512), (redcar.read("@9x9")[0], 512), (largest, 1)]:
        callback(board, batch)
    arrays(largest)
    arrays(redcar.read("@8x8")[5])
    oracle(largest)
    environments()


if __name__ == "__main__":
    main()
