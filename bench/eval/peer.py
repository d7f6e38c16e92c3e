"""Time the Python package and onnxruntime. Arguments: RUN GRAPH EXPRESSION POINTS REPEATS."""

import functools
import json
import statistics
import sys
import timeit
from collections.abc import Callable

import numpy as np
import onnxruntime

import gridless

folder, graph, expression = sys.argv[1:4]
count, repeats = map(int, sys.argv[4:])


def median(work: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=repeats))


run = gridless.Run(folder)
random = np.random.default_rng(0)
coordinates = {axis: random.uniform(lo, hi, count) for axis, (lo, hi) in run.axes.items()}
rows = [{"what": f"Python, `run.eval`, {count} points", "seconds": median(lambda: run.eval(expression, **coordinates))}]

points = np.stack(list(coordinates.values()), axis=-1)
session = onnxruntime.InferenceSession(graph)


def in_batches(size: int) -> list[object]:
    return [session.run(None, {"points": points[first : first + size]})[0] for first in range(0, count, size)]


np.testing.assert_allclose(np.ravel(np.array(in_batches(count))), run.eval(expression, **coordinates), atol=1e-9)
seconds, size = min((median(functools.partial(in_batches, size)), size) for size in (2048, 16384, count))
rows.append({"what": f"onnxruntime, {count} points, at its best batch of {size}", "seconds": seconds})
json.dump(rows, sys.stdout)
