"""Time an Adam step of the peers' step.py on a GPU, with no wait for the host between steps.

    gpu_peer.py PEERS jax|torch WORKLOAD [--f64]

The derivatives are those that step.py carries forward by hand. JAX runs 100 steps as one compiled
loop and as a queue of calls, and PyTorch replays a CUDA graph. Both may use TF32 for float32
products, which keeps 11 bits. Prints the milliseconds a step of each way, and the best.
"""

import importlib
import itertools
import json
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

STEPS = 100
Ways = dict[str, Callable[[], None]]


def jax_ways(loss: Callable[..., Any], layers: Any, x: Any) -> Ways:
    import jax
    import jax.numpy as jnp
    import optax

    jax.config.update("jax_enable_x64", x.dtype == np.float64)
    if jax.default_backend() != "gpu":
        sys.exit("this JAX sees no GPU")
    adam = optax.adam(1e-4)
    weights, points = jax.tree.map(jnp.asarray, (layers, x))
    states = [(weights, adam.init(weights))]

    def update(state: Any, points: Any) -> Any:
        change, moments = adam.update(jax.grad(lambda w: loss(jnp, w, points))(state[0]), state[1])
        return optax.apply_updates(state[0], change), moments

    one = jax.jit(update, donate_argnums=0)
    many = jax.jit(lambda state, points: jax.lax.fori_loop(0, STEPS, lambda _, s: update(s, points), state))

    def queue() -> None:
        for _ in range(STEPS):
            states[0] = one(states[0], points)
        jax.block_until_ready(states)

    def loop() -> None:
        states[0] = jax.block_until_ready(many(states[0], points))

    return {"queue": queue, "loop": loop}


def torch_ways(loss: Callable[..., Any], layers: Any, x: Any) -> Ways:
    import torch

    torch.set_float32_matmul_precision("high")
    weights = [[torch.tensor(a, device="cuda", requires_grad=True) for a in pair] for pair in layers]
    points = torch.tensor(x, device="cuda")
    adam = torch.optim.Adam([a for pair in weights for a in pair], 1e-4, fused=True, capturable=True)

    def step() -> None:
        adam.zero_grad()
        loss(torch, weights, points).backward()
        adam.step()

    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()

    def replay() -> None:
        for _ in range(STEPS):
            graph.replay()
        torch.cuda.synchronize()

    replay.keeps = step  # type: ignore[attr-defined]  # the graph holds only addresses
    return {"graph": replay}


def main() -> None:
    folder, peer, name = sys.argv[1:4]
    sys.path.insert(0, folder)
    peers = importlib.import_module("step")
    dtype = np.float64 if "--f64" in sys.argv else np.float32
    sizes, count, second = peers.WORKLOADS[name]
    random = np.random.default_rng(0)
    layers = [
        ((random.uniform(-1, 1, (a, b)) * np.sqrt(6 / (a + b))).astype(dtype), np.zeros(b, dtype))
        for a, b in itertools.pairwise(sizes)
    ]
    x = random.uniform(-1, 1, (count, sizes[0])).astype(dtype)

    def loss(xp: Any, weights: Any, points: Any) -> Any:
        return peers.loss(name, *peers.taylor(xp, weights, points, second))

    ways = {"jax": jax_ways, "torch": torch_ways}[peer](loss, layers, x)
    ms = {way: peers.median_ms(run, 0.3) / STEPS for way, run in ways.items()}
    print(json.dumps({**ms, "best": min(ms.values())}))


if __name__ == "__main__":
    main()
