"""Print the milliseconds of one step of the backward SDE method for hjb.yaml under jax.jit.

    step_peer.py DIMENSION

The step is that of Gridless: 256 steered paths of 16 time steps with the same trial form, network and controls, and a
fit at 8 nodes of each. It is all in float32 and ends with Adam, which costs less than the SOAP of Gridless.
"""

import sys
import time
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp

PATHS, STRIDES, KEPT, WIDTH = 256, 16, 8, 32
D = int(sys.argv[1])


def solution(weights: Any, x: Any, t: Any) -> Any:
    squares = x * x
    total = squares.sum(-1)
    data, gate = jnp.log((1 + total) / 2), jnp.sqrt(1.01 - t) - 0.1
    leading = jnp.stack([gate, jnp.log(1.01 - t), data - jnp.log(D / 2), total / D - 1], -1)
    state = jnp.concatenate([leading, x / D**0.5, (squares - 1) / (2 * D**0.5)], -1)
    for matrix, bias in weights[:-1]:
        state = jax.nn.swish(state @ matrix + bias)
    return data + gate * (state @ weights[-1][0] + weights[-1][1])[..., 0]


def simulate(weights: Any, key: Any) -> tuple[Any, Any, Any]:
    age_key, time_key, start_key, noise_key = jax.random.split(key, 4)
    age = 1.2 * jax.random.uniform(age_key, (PATHS, 1)) ** 1.5
    start = jnp.maximum(0, 1.5 * jax.random.uniform(time_key, (PATHS,)) - 0.5)
    length = (1 - start) / STRIDES

    def advance(carry: Any, key: Any) -> Any:
        x, t, earlier = carry
        value, pull = jax.vjp(lambda x, t: solution(weights, x, t), x, t)
        slope, rate = pull(jnp.ones_like(value))
        noise, drift = jax.random.normal(key, x.shape), -2 * slope
        power, hedge = (slope * slope).sum(-1), 2**0.5 * (slope * noise).sum(-1)
        controls = 0.9 * ((noise * noise).mean(-1) - 1) + 0.1 * (hedge * hedge / (2 * power + 1e-30) - 1)
        leaving = power * length / 2 - value - hedge * jnp.sqrt(length) - (power - rate) * length * controls
        arriving = value + (power + ((drift - earlier) * slope).sum(-1)) * length / 2
        moved = x + drift * length[:, None] + noise * jnp.sqrt(2 * length)[:, None]
        return (moved, jnp.minimum(t + length, 1), drift), (x, t, value, leaving, arriving)

    x = jnp.sqrt(2 * age) * jax.random.normal(start_key, (PATHS, D))
    keys = jax.random.split(noise_key, STRIDES + 1)
    _, (xs, ts, values, leaving, arriving) = jax.lax.scan(advance, (x, start, jnp.zeros_like(x)), keys)
    targets = values[:-1] + jnp.cumsum((leaving[:-1] + arriving[1:])[::-1], 0)[::-1]
    kept = slice(0, STRIDES, STRIDES // KEPT)
    return xs[kept], ts[kept], targets[kept]


def step(weights: Any, means: Any, squares: Any, key: Any) -> Any:
    key, own = jax.random.split(key)
    x, t, targets = simulate(weights, own)
    gradient = jax.grad(lambda w: ((solution(w, x, t) - targets) ** 2).mean())(weights)
    means = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, means, gradient)
    squares = jax.tree.map(lambda s, g: 0.99 * s + 0.01 * g * g, squares, gradient)
    return jax.tree.map(lambda w, m, s: w - 1e-3 * m / (jnp.sqrt(s) + 1e-8), weights, means, squares), means, squares, key


def main() -> None:
    sizes = [2 * D + 4, WIDTH, WIDTH, WIDTH, 1]
    weights = [(jax.random.normal(jax.random.key(n), (n, m)) / n**0.5, jnp.zeros(m)) for n, m in pairwise(sizes)]
    zeros = jax.tree.map(jnp.zeros_like, weights)
    compiled = jax.jit(step)
    state, steps = jax.block_until_ready(compiled(*compiled(weights, zeros, zeros, jax.random.key(0)))), 32
    began = time.perf_counter()
    for _ in range(steps):
        state = compiled(*state)
    jax.block_until_ready(state)
    print(1e3 * (time.perf_counter() - began) / steps)


if __name__ == "__main__":
    main()
