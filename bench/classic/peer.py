"""Time Gridless's fv2 scheme on Sod's problem under jax.jit, and print one JSON object.

Usage: peer.py CELLS STEPS (the Go program runs it under each of two settings of XLA_FLAGS)

The scheme is MUSCL on (rho, u, p) with the MC limiter, HLLC and Heun's steps, in float64.
How XLA fuses it decides the speed, so several equivalent programs are tried and the best is timed.
"""

import itertools
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

os.environ["JAX_ENABLE_X64"] = "1"

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

GAMMA = 5 / 3
LEFT = (1.0, 0.0, 1.0)
RIGHT = (0.125, 0.0, 0.1)
END = 0.2

# Three fields: a tuple of vectors, or an array with three rows.
Fields = Any

# Keeps XLA from repeating the division for each neighbour.
BARRIER: Callable[[Fields], Fields] = lax.optimization_barrier


def conserved(w: Fields) -> Fields:
    rho, u, p = w
    return rho, rho * u, p / (GAMMA - 1) + 0.5 * rho * u * u


def primitive(q: Fields) -> Fields:
    rho, momentum, energy = q
    u = momentum / rho
    return rho, u, (GAMMA - 1) * (energy - 0.5 * momentum * u)


def reconstruct(w: Any, left: float, right: float) -> tuple[Any, Any]:
    """Return the values on both sides of each face.

    The waves never reach the ends, so two ghost cells with the ends' values give Gridless's result.
    """
    padded = jnp.concatenate([jnp.full(2, left), w, jnp.full(2, right)])
    middle = padded[1:-1]
    a, b = middle - padded[:-2], padded[2:] - middle
    low, high = jnp.minimum(jnp.maximum(a, b), 0), jnp.maximum(jnp.minimum(a, b), 0)
    half = jnp.minimum(jnp.maximum(0.25 * (a + b), low), high)
    return (middle + half)[:-1], (middle - half)[1:]


def hllc(left: Fields, right: Fields) -> Fields:
    (rho_l, u_l, p_l), (rho_r, u_r, p_r) = left, right
    c_l, c_r = jnp.sqrt(GAMMA * p_l / rho_l), jnp.sqrt(GAMMA * p_r / rho_r)
    slowest, fastest = jnp.minimum(u_l - c_l, u_r - c_r), jnp.maximum(u_l + c_l, u_r + c_r)
    mass_l, mass_r = rho_l * (slowest - u_l), rho_r * (fastest - u_r)
    contact = (p_r - p_l + mass_l * u_l - mass_r * u_r) / (mass_l - mass_r)

    from_right = contact < 0
    rho, u, p = (jnp.where(from_right, b, a) for a, b in zip(left, right, strict=True))
    wave = jnp.where(from_right, jnp.maximum(fastest, 0), jnp.minimum(slowest, 0))
    relative, inverse = wave - u, 1 / (wave - contact)
    push = wave * (p + rho * relative * (contact - u))
    carrier = contact * inverse
    transport = carrier * relative
    _, momentum, energy = conserved((rho, u, p))
    return (
        transport * rho,
        transport * momentum + push * inverse - carrier * p,
        transport * energy + carrier * (push - p * u),
    )


def program(
    cells: int, steps: int, dt: float, stacked: bool, stored: bool
) -> Callable[[Fields], Fields]:
    """Return the compiled solver.

    Stacked keeps the fields in one array. Stored makes each stage a turn of the loop, whose
    boundary keeps XLA from recomputing the fluxes and the first stage for each neighbour.
    """
    ratio = dt / (2 / cells)
    pack: Callable[[Any], Fields] = jnp.stack if stacked else tuple

    def fluxes(q: Fields) -> Fields:
        sides = [reconstruct(*field) for field in zip(BARRIER(primitive(q)), LEFT, RIGHT, strict=True)]
        return pack(hllc(*zip(*sides, strict=True)))

    def stage(start: Fields, q: Fields, flux: Fields, keep: Any) -> Fields:
        fields = zip(start, q, flux, strict=True)
        return pack([keep * s + (1 - keep) * (a - ratio * (f[1:] - f[:-1])) for s, a, f in fields])

    def step(_: Any, q: Fields) -> Fields:
        first = stage(q, q, fluxes(q), 0.0)
        return stage(q, first, fluxes(first), 0.5)

    def half_step(i: Any, state: tuple[Fields, Fields, Fields]) -> tuple[Fields, Fields, Fields]:
        start, q, flux = state
        second = i % 2 == 1
        q = stage(start, q, flux, jnp.where(second, 0.5, 0.0))
        return jax.tree.map(lambda a, b: jnp.where(second, a, b), q, start), q, fluxes(q)

    def solve(w: Fields) -> Fields:
        q = pack(conserved(w))
        if stored:
            return primitive(lax.fori_loop(0, 2 * steps, half_step, (q, q, fluxes(q)))[1])
        return primitive(lax.fori_loop(0, steps, step, q))

    compiled: Callable[[Fields], Fields] = jax.jit(solve)
    return compiled


def median_seconds(solve: Callable[[Fields], Fields], start: Fields, budget: float) -> float:
    solve(start)[0].block_until_ready()
    times: list[float] = []
    while len(times) < 3 or sum(times) < budget:
        began = time.perf_counter()
        solve(start)[0].block_until_ready()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def main() -> None:
    cells, steps = int(sys.argv[1]), int(sys.argv[2])
    share_left = np.clip(cells / 2 - np.arange(cells), 0, 1)
    pairs = zip(conserved(LEFT), conserved(RIGHT), strict=True)
    start = primitive([jnp.asarray(share_left * a + (1 - share_left) * b) for a, b in pairs])

    def trial(variant: tuple[bool, bool]) -> float:
        return median_seconds(program(cells, 20 + 100_000 // cells, END / steps, *variant), start, 0.2)

    stacked, stored = min(itertools.product((False, True), (False, True)), key=trial)
    solve = program(cells, steps, END / steps, stacked, stored)
    report = {
        "seconds": median_seconds(solve, start, 1.0),
        "variant": ("one array" if stacked else "three arrays") + (", a stage a turn" if stored else ""),
        "values": np.stack(solve(start), axis=1).ravel().tolist(),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
