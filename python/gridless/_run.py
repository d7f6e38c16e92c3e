"""A solved problem."""

import collections
import itertools
import json
import os
import tempfile
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _program
from ._server import Numbers, Server


class Run:
    """A run folder or a model file. A notebook shows it as its plot."""

    path: Path
    result: dict[str, Any]
    """The content of result.json; empty for a bare model."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        self._server = Server(self.path)
        verdict = self.path / "result.json"
        self.result = json.loads(verdict.read_text(encoding="utf-8")) if verdict.is_file() else {}

    @property
    def axes(self) -> dict[str, tuple[float, float]]:
        """The range of each coordinate, in order."""
        return {axis["name"]: (axis["lo"], axis["hi"]) for axis in self._server.description["axes"]}

    @property
    def unknowns(self) -> list[str]:
        """The names of the fields."""
        return list(self._server.description["unknowns"])

    def eval(self, expression: str | None = None, /, **coordinates: ArrayLike) -> NDArray[Any]:
        """Return an expression (default: the unknowns) at coordinates that broadcast, and NaN outside the domain.

        Several components lie along a further, last dimension. So do those of a vector axis x, or else give x1, x2, ...
        """
        labels, values = self._server.evaluate([] if expression is None else [expression], *self._columns(coordinates))
        is_complex = all(re.startswith("re(") and im == "im" + re[2:] for re, im in itertools.zip_longest(labels[::2], labels[1::2]))
        numbers = values.view(np.complex128) if is_complex else values
        return numbers[..., 0] if numbers.shape[-1] == 1 else numbers

    def _columns(self, coordinates: Mapping[str, ArrayLike]) -> tuple[list[Numbers], list[str]]:
        """Return the coordinates along each axis, and the axes that were left out."""
        axes = self._server.description["axes"]
        sizes = collections.Counter(axis.get("vector") for axis in axes)
        names = self.axes.keys() | set(filter(None, sizes))
        # Python respells some letters of a keyword, such as the micro sign.
        spelled = {unicodedata.normalize("NFKC", name): name for name in names} | {name: name for name in names}
        coordinates = {spelled.get(name, name): given for name, given in coordinates.items()}
        if strangers := coordinates.keys() - names:
            raise _program.Mistake(f"there is no axis {min(strangers)}; the axes are {', '.join(self.axes)}")
        columns, absent = [], []
        for axis in axes:
            name, vector = axis["name"], axis.get("vector")
            if name in coordinates:
                columns.append(_numbers(axis, coordinates[name]))
            elif vector in coordinates:
                whole = _numbers(axis, coordinates[vector])
                if whole.ndim > 0 and whole.shape[-1] != sizes[vector]:
                    raise _program.Mistake(f"the last dimension of {vector} must hold its {sizes[vector]} components")
                columns.append(whole[..., int(name.removeprefix(vector)) - 1] if whole.ndim > 0 else whole)
            else:
                columns.append(_numbers(axis, axis["values"]["numbers"][0] if "values" in axis else axis["lo"]))
                absent.append(name)
        return columns, absent

    def stats(self, expression: str, /, vary: Mapping[str, str] | None = None, **options: object) -> Any:
        """Return what `gridless stats --json` prints. Options are its flags, as in at={"x": 0.5}, exceed=[1]."""
        return json.loads(self._call("stats", [expression], vary=vary, json=True, **options))

    def export(self, file: str | os.PathLike[str], *expressions: str, **options: object) -> None:
        """Write a file with `gridless export`. Options are its flags, as in grid={"x": 201}, at={"t": 1}."""
        self._call("export", expressions, output=os.fspath(file), **options)

    def plot(self, file: str | os.PathLike[str], *expressions: str, **options: object) -> None:
        """Write a picture with `gridless plot`. Options are its flags."""
        self._call("plot", expressions, output=os.fspath(file), **options)

    def _call(self, command: str, expressions: Sequence[str], /, **options: object) -> str:
        return _program.call([command, *_program.flags(**options), "--", str(self.path), *expressions], warn=True)

    def close(self) -> None:
        """End the process that evaluates. That also happens when the run is no longer used."""
        self._server.close()

    def __repr__(self) -> str:
        verdict = f", {self.result['status']}: {self.result['reason']}" if self.result else ""
        return f"<Run {self.path}{verdict}>"

    def _repr_png_(self) -> bytes:
        if (self.path / "solution.png").is_file():
            return (self.path / "solution.png").read_bytes()
        with tempfile.TemporaryDirectory() as folder:
            self.plot(Path(folder, "plot.png"))
            return Path(folder, "plot.png").read_bytes()


def unmasked(given: ArrayLike) -> NDArray[Any]:
    """Return an array with NaN for what is masked, as the gaps of a netCDF file are. Else their filler would count."""
    return np.where(np.ma.getmaskarray(given), np.nan, np.asarray(given)) if np.ma.is_masked(given) else np.asarray(given)


def _numbers(axis: Mapping[str, Any], given: ArrayLike) -> Numbers:
    """Convert coordinates, which for a parameter with named values may be those names."""
    array, listed = unmasked(given), axis.get("values", {})
    if array.dtype.kind in "UO" and "names" in listed:
        if strangers := set(array.flat) - set(listed["names"]):
            raise _program.Mistake(f"{axis['name']} has no value {strangers.pop()}; use one of {', '.join(listed['names'])}")
        array = np.vectorize(dict(zip(listed["names"], listed["numbers"], strict=True)).get, otypes=[float])(array)
    return np.asarray(array, dtype=np.float64)
