"""Time SciPy's BLAS and LAPACK on the same work as main.go, and print the same lines."""

import json
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import blas, lapack

SIZES = (1000, 2000, 3000, 4000)
ROWS = 4096
RUNS = 7


def median_seconds(work: Callable[[], object], prepare: Callable[[], object]) -> float:
    """Return the median time of work, after one run to warm up. Prepare is not timed."""
    times = []
    for _ in range(RUNS + 1):
        prepare()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def report(routine: str, dtype: str, n: int, seconds: float, flops: float) -> None:
    line = {
        "routine": routine,
        "dtype": dtype,
        "n": n,
        "isa": "scipy",
        "ms": round(seconds * 1e3, 3),
        "gflops": round(flops / seconds / 1e9, 3),
    }
    print(json.dumps(line), flush=True)


def time_syrk(jacobian: Any) -> None:
    """Report the fastest of both layouts of the Jacobian and both triangles."""
    n = jacobian.shape[1]
    syrk = blas.get_blas_funcs("syrk", (jacobian,))
    gram = np.zeros((n, n), dtype=jacobian.dtype, order="F")

    def seconds(trans: int, lower: int) -> float:
        a = np.asfortranarray(jacobian if trans else jacobian.T)
        return median_seconds(
            lambda: syrk(1, a, beta=1, c=gram, trans=trans, lower=lower, overwrite_c=1),
            lambda: gram.fill(0),
        )

    best = min(seconds(trans, lower) for trans in (0, 1) for lower in (0, 1))
    report("syrk", jacobian.dtype.name, n, best, n * (n + 1) * ROWS)


def time_potrf(jacobian: Any) -> None:
    """Report the faster triangle. Restoring the matrix is not timed."""
    n = jacobian.shape[1]
    gram = np.asfortranarray(jacobian.T @ jacobian + np.eye(n))
    factor = gram.copy(order="F")

    def seconds(lower: int) -> float:
        def work() -> None:
            _, info = lapack.dpotrf(factor, lower=lower, clean=0, overwrite_a=1)
            if info != 0:
                raise ArithmeticError("the matrix is not positive definite")

        return median_seconds(work, lambda: np.copyto(factor, gram))

    report("potrf", "float64", n, min(seconds(0), seconds(1)), n**3 / 3)


def main() -> None:
    random = np.random.default_rng(1)
    for n in SIZES:
        jacobian = random.standard_normal((ROWS, n))
        time_syrk(jacobian.astype(np.float32))
        time_syrk(jacobian)
        time_potrf(jacobian)


if __name__ == "__main__":
    main()
