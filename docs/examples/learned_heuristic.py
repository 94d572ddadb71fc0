"""Learns a heuristic for 6x6 boards, and compares it with redcar's own on puzzles that it has never seen.

    python docs/examples/learned_heuristic.py study

It needs only the redcar wheel. The report is `study/experiment/report.html`.
"""

import argparse
import os
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import redcar
from numpy.typing import NDArray

Floats = NDArray[np.float32]
#: Each layer's weights. The last row is its bias.
Network = list[Floats]

STATES_PER_CLUSTER = 200
HIDDEN_UNITS = (256, 64)
BATCH = 256
#: Tells the experiment's workers where the trained network is.
WEIGHTS_VARIABLE = "LEARNED_WEIGHTS"


def features(states: redcar.States) -> NDArray[np.bool_]:
    """Which cells hold the target, a horizontal or a vertical piece, and which neighbouring cells hold the same one."""
    planes = states.planes()
    across, down = planes[:, 0], planes[:, 1]
    joined_across = (across[:, :, 1:] == across[:, :, :-1]) & (across[:, :, 1:] > 0)
    joined_down = (down[:, 1:] == down[:, :-1]) & (down[:, 1:] > 0)
    parts = (across == 1, across > 0, down > 0, joined_across, joined_down)
    return np.concatenate([part.reshape(len(states), -1) for part in parts], axis=1)


def labelled(boards: list[redcar.Board], rng: np.random.Generator) -> tuple[NDArray[np.bool_], Floats]:
    """States from each board's cluster with their true distances. Every distance is about equally likely."""
    inputs, targets = [], []
    for board in boards:
        states, distances = redcar.Oracle(board).arrays()
        chances = 1 / np.bincount(distances)[distances]
        chosen = rng.choice(len(states), min(STATES_PER_CLUSTER, len(states)), replace=False, p=chances / chances.sum())
        inputs.append(features(states[chosen]))
        targets.append(distances[chosen])
    return np.concatenate(inputs), np.concatenate(targets).astype(np.float32)


def forward(network: Network, inputs: NDArray[np.bool_]) -> list[Floats]:
    """The activations of every layer, from the inputs to the estimates."""
    activations = [inputs.astype(np.float32)]
    for layer in network:
        sums = activations[-1] @ layer[:-1] + layer[-1]
        activations.append(sums if layer is network[-1] else np.maximum(sums, 0))
    return activations


def train(inputs: NDArray[np.bool_], targets: Floats, epochs: int, rng: np.random.Generator) -> Network:
    """Minimises the squared error with Adam (Kingma and Ba, 2015), at a rate that falls to 0."""
    sizes = pairwise((inputs.shape[1], *HIDDEN_UNITS, 1))
    network = [rng.normal(0, (2 / rows) ** 0.5, (rows + 1, columns)).astype(np.float32) for rows, columns in sizes]
    means, squares = ([np.zeros_like(layer) for layer in network] for _ in range(2))
    steps = epochs * len(inputs) // BATCH
    for step in range(1, steps + 1):
        batch = rng.integers(len(inputs), size=BATCH)
        *activations, estimates = forward(network, inputs[batch])
        errors = (estimates - targets[batch, None]) / BATCH
        rate = 0.003 * (1 - step / steps) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for layer, below, mean, square in reversed(list(zip(network, activations, means, squares, strict=True))):
            gradient = np.vstack((below.T @ errors, errors.sum(axis=0)))
            errors = errors @ layer[:-1].T * (below > 0)
            # The small constants keep an idle weight's moments out of the slow subnormal range.
            mean += 0.1 * (gradient + 1e-20 - mean)
            square += 0.001 * (gradient**2 + 1e-20 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
    return network


@cache
def trained_network() -> Network:
    """A worker loads it at its first call, which is before the clock starts."""
    with np.load(os.environ[WEIGHTS_VARIABLE]) as layers:
        return list(layers.values())


def estimate(states: redcar.States) -> Floats:
    """The heuristic."""
    return forward(trained_network(), features(states))[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="a new folder for the network and the experiment")
    parser.add_argument("--test", type=int, default=60, help="held-out puzzles")
    parser.add_argument("--train", type=int, default=3000, help="clusters to learn from")
    parser.add_argument("--min-moves", type=int, default=15, help="the shortest puzzle")
    parser.add_argument("--epochs", type=int, default=6, help="passes over the labels")
    options, rng = parser.parse_args(), np.random.default_rng(0)
    options.out.mkdir(parents=True)

    # `exclude` goes by cluster, so no training state can reach a test puzzle, even mirrored or under other labels.
    test = redcar.generate(options.test, min_moves=options.min_moves, seed=1)
    training = redcar.generate(options.train, min_moves=options.min_moves, seed=2, exclude=test, time_limit=600)

    inputs, targets = labelled(training, rng)
    print(f"training on {len(targets):,} states of {len(training):,} clusters")
    network = train(inputs, targets, options.epochs, rng)
    for name, boards in [("training", training[: len(test)]), ("held-out", test)]:
        inputs, targets = labelled(boards, rng)
        error = np.abs(forward(network, inputs)[-1][:, 0] - targets).mean()
        constant = np.abs(np.median(targets) - targets).mean()
        print(f"mean error on {name} clusters: {error:.2f} moves (the best constant has {constant:.2f})")
    os.environ[WEIGHTS_VARIABLE] = str(options.out.resolve() / "weights.npz")
    np.savez(os.environ[WEIGHTS_VARIABLE], *network)

    # With batch=1 both searches are the textbook's, so their expansions can be compared across heuristics.
    redcar.compare(
        test,
        strategies=[
            "astar:batch=1:heuristic={blockers,pdb,closure,net}",
            "astar:batch=64:heuristic=net",
            "gbfs:batch=1:heuristic={blockers,pdb,closure,net}",
        ],
        heuristics={"net": estimate},
        out=options.out / "experiment",
        threads=1,
        repeat=1,
        rank_by="expanded",
    )


if __name__ == "__main__":
    main()
