"""Solve differential equations with neural networks, by driving the program gridless.

>>> run = gridless.solve("burgers.yaml", tolerance=1e-4)  # doctest: +SKIP
>>> run.eval("u_x", x=numpy.linspace(-1, 1, 201), t=0.5)  # doctest: +SKIP
"""

from ._program import Error, Mistake
from ._run import Run
from ._solve import Unconverged, check, example, solve

__all__ = ["Error", "Mistake", "Run", "Unconverged", "check", "example", "solve"]
