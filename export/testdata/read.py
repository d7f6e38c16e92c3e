"""Read exported files with other people's libraries. Requests come as JSON on standard input."""

import json
import runpy
import sys
from pathlib import Path
from typing import Any

import meshio
import netCDF4
import numpy as np
import onnxruntime
import xarray
from safetensors import safe_open

Reading = dict[str, Any]


def text(array: Any) -> str:
    return " ".join(repr(float(value)) for value in np.ravel(array))


def table(arrays: list[Any], axes: int) -> Reading:
    rows = np.stack(np.broadcast_arrays(*arrays), axis=-1)
    return {"points": text(rows[..., :axes]), "values": text(rows[..., axes:])}


def read_csv(path: str, axes: int, _: Any) -> Reading:
    return table(list(np.genfromtxt(path, delimiter=",", skip_header=1).T), axes)


def read_npz(path: str, axes: int, _: Any) -> Reading:
    arrays = list(np.load(path).values())
    gridded = [i for i in range(axes) if arrays[i].ndim == 1]
    if arrays[axes].ndim > 1:
        for i, spread in zip(gridded, np.ix_(*(arrays[i] for i in gridded)), strict=True):
            arrays[i] = spread
    return table(arrays, axes)


def read_nc(path: str, axes: int, _: Any) -> Reading:
    data = xarray.load_dataset(path, engine="netcdf4")
    assert data.equals(xarray.load_dataset(path, engine="scipy")) and len(data.coords) == axes
    columns = list(data.data_vars.values())
    with netCDF4.Dataset(path) as file:
        in_order = list(file.variables)[:axes]
    coordinates = [data[name].broadcast_like(columns[0]).values for name in in_order]
    names = {"title": data.title, "labels": [column.long_name for column in columns]}
    return table(coordinates + [column.values for column in columns], axes) | names


def read_vtu(path: str, _axes: int, _: Any) -> Reading:
    mesh = meshio.read(path)
    (cells,) = mesh.cells
    corners = mesh.points[cells.data]
    along = {"vertex": [], "line": [1], "quad": [1, 3], "hexahedron": [1, 3, 4]}[cells.type]
    edges = corners[:, along] - corners[:, :1]
    if len(along) > 1:
        far = corners[:, 2 if len(along) == 2 else 6]
        assert np.allclose(corners[:, 0] + edges.sum(axis=1), far)
    sizes = np.linalg.det(edges) if len(along) == 3 else np.linalg.norm(edges, axis=2).prod(axis=1)
    values = np.stack(list(mesh.point_data.values()), axis=-1)
    return {"points": text(mesh.points), "values": text(values), "measure": sizes.sum(), "time": text(mesh.field_data.get("TimeValue", []))}


def read_py(path: str, _: int, points: Any) -> Reading:
    module = runpy.run_path(path)
    values = module["evaluate"](points)
    by_name = module["solution"](**dict(zip(module["AXES"], points.T, strict=True)))
    np.testing.assert_array_equal(np.transpose(by_name).reshape(values.shape), values)
    return {"values": text(values), "title": module["TITLE"], "labels": module["COLUMNS"]}


def read_onnx(path: str, _: int, points: Any) -> Reading:
    session = onnxruntime.InferenceSession(path)
    (values,) = session.run(["values"], {"points": points})
    metadata = session.get_modelmeta().custom_metadata_map
    return {"values": text(values), "title": metadata["title"], "labels": json.loads(metadata["columns"])}


def read_safetensors(path: str, _: int, points: Any) -> Reading:
    """Evaluate the golden model, which is u = net1 + x and p = exp(net2), from its tensors."""
    values = []
    with safe_open(path, "np") as file:
        until = json.loads(file.metadata()["gridless.model"])["pieces"][0]["until"]
        for x, t in points:
            first, bias, second, shift = (
                file.get_tensor(f"piece{int(t > until)}.net0.layer{layer}.{part}") for layer in (0, 1) for part in ("weight", "bias")
            )
            net = second @ np.tanh(first @ [x, t - 1] + bias) + shift
            values.append([net[0] + x, np.exp(net[1])])
    return {"values": text(values)}


def read(request: dict[str, Any]) -> Any:
    points = np.array(request["points"].split(), dtype=float).reshape(-1, request["axes"])
    return globals()["read_" + Path(request["path"]).suffix[1:]](request["path"], request["axes"], points)


json.dump([read(request) for request in json.load(sys.stdin)], sys.stdout)
