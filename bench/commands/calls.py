"""Time one job through the Python package or by its peer. Arguments: package|peer NAME SIZE."""

import contextlib
import importlib
import json
import resource
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridless

Numbers = NDArray[np.float64]

kind, name, size = sys.argv[1], sys.argv[2], int(sys.argv[3])
verb, _, variant = name.partition(" ")
PROBLEMS = {
    "box": "chain",
    "shape": "holes",
    "mesh": "ring",
    "data": "cooling",
    "fit": "cooling",
    "eigen": "well",
    "dimensions": "basket",
    "parameters": "rod",
    "integrals": "crowd",
}


def scattered() -> Numbers:
    return np.arange(2 * size).reshape(size, 2) / (2 * size)


def with_run(folder: str, use: Callable[[gridless.Run], object]) -> None:
    with contextlib.closing(gridless.Run(folder)) as run:
        use(run)


def converge(problem: str, **options: Any) -> None:
    with contextlib.closing(gridless.solve(f"{problem}-{size}.yaml", output="out", **options)) as run:
        assert run.result["status"] == "converged", run.result["reason"]


def by_package() -> None:
    match verb, variant:
        case "example", _:
            gridless.example("sod")
        case "check", _:
            gridless.check(f"{PROBLEMS[variant]}-{size}.yaml")
        case "solve", "resume":
            converge("chain", resume=True)
        case "solve", "from":
            converge("chain", from_=f"chain-{size}.out", set={"constants.D": 0.0735})
        case "solve", _:
            converge(PROBLEMS[variant])
        case "eval", _:
            with_run(f"chain-{size}.out", lambda run: run.eval(x=0.3, t=0.6))
        case "serve", _:
            x, t = scattered().T
            with_run("chain-2.out", lambda run: run.eval(x=x, t=t))
        case "plot", _:
            grid = {"x": 200, "t": size} if variant == "gif" else {"x": size, "t": 500}
            with_run("chain-2.out", lambda run: run.plot(f"out.{variant}", grid=grid))
        case "export", "onnx" | "c":
            with_run(f"chain-{size}.out", lambda run: run.export(f"out.{variant}"))
        case "export", _:
            with_run("chain-2.out", lambda run: run.export(f"out.{variant}", grid={"x": size, "t": 500}))
        case "stats", _:
            with_run("rod-4.out", lambda run: run.stats("u", at={"x": 0.3}, samples=size))
        case _:
            sys.exit(f"the package has no job {name}")


def network(path: str) -> Callable[[Numbers], Numbers]:
    """Return an export as a function. It takes batches of the size that suits onnxruntime best."""
    import onnxruntime

    session, batch = onnxruntime.InferenceSession(path), 2048
    return lambda points: np.concatenate([session.run(None, {"points": points[i : i + batch]})[0] for i in range(0, len(points), batch)])


def on_grid() -> tuple[Numbers, Numbers]:
    """Return the points of the grid and both fields there, each of the shape (x, t, 2)."""
    points = np.stack(np.meshgrid(np.linspace(0, 1, size), np.linspace(0, 1, 500), indexing="ij"), axis=-1)
    return points, network("chain-2.onnx")(points.reshape(-1, 2)).reshape(points.shape)


def read_table() -> Any:
    import pandas

    return pandas.read_csv(f"cooling-{size}.csv")


def write_table(points: Numbers, values: Numbers) -> None:
    import pandas

    pandas.DataFrame(np.hstack([points.reshape(-1, 2), values.reshape(-1, 2)]), columns=["x", "t", "c0", "c1"]).to_csv("out.csv", index=False)


def eval_table() -> None:
    points = np.ascontiguousarray(read_table()[["x", "t"]])
    write_table(points, network("chain-2.onnx")(points))


def write_npz() -> None:
    points, values = on_grid()
    np.savez("out.npz", x=points[:, 0, 0], t=points[0, :, 1], c0=values[..., 0], c1=values[..., 1])


def write_netcdf() -> None:
    import netCDF4

    points, values = on_grid()
    with netCDF4.Dataset("out.nc", "w", format="NETCDF3_64BIT_OFFSET") as file:
        file.set_fill_off()
        for axis, along in ("x", points[:, 0, 0]), ("t", points[0, :, 1]):
            file.createDimension(axis, len(along))
            file.createVariable(axis, "f8", (axis,))[:] = along
        for k, field in enumerate([file.createVariable(f"c{k}", "f8", ("x", "t")) for k in range(2)]):
            field[:] = values[..., k]


def write_vtu() -> None:
    import meshio

    points, values = (array.reshape(-1, 2) for array in on_grid())
    cells = np.arange(len(points)).reshape(size, 500)[:-1, :-1].reshape(-1, 1) + np.array([0, 500, 501, 1])
    mesh = meshio.Mesh(np.pad(points, [(0, 0), (0, 1)]), [("quad", cells)], point_data={"c0": values[:, 0], "c1": values[:, 1]})
    mesh.write("out.vtu", compression=None)


def plot_maps() -> None:
    from matplotlib.figure import Figure

    figure, (_, values) = Figure(figsize=(9, 3.5), dpi=192), on_grid()
    for k, axes in enumerate(figure.subplots(1, 2)):
        axes.set(title=f"c{k}", xlabel="x", ylabel="t")
        figure.colorbar(axes.imshow(values[..., k].T, origin="lower", extent=(0, 1, 0, 1), aspect="auto"))
    figure.savefig(f"out.{variant}")


def sobol_indices() -> object:
    from scipy import stats

    rod = network("rod-4.onnx")

    def at(parameters: Numbers) -> Numbers:
        return rod(np.ascontiguousarray(np.insert(parameters, 0, 0.3, axis=0).T)).T

    return stats.sobol_indices(func=at, n=size, dists=[stats.uniform(-1, 2)] * 4, rng=0)


def solve_chain() -> object:
    from scipy import integrate, sparse

    cells = 100
    x = (np.arange(cells) + 0.5) / cells

    def rates(_: float, state: Numbers) -> Numbers:
        c = state.reshape(size, cells)
        wide, made = np.pad(c, [(0, 0), (1, 1)], mode="edge"), np.pad(3 * c / (1 + c), [(1, 0), (0, 0)])
        return np.ravel(0.07 * cells**2 * np.diff(wide, 2) - 0.2 * cells * (wide[:, 2:] - wide[:, :-2]) - np.diff(made, axis=0))

    start = 1 + np.outer((-1) ** np.arange(size), np.cos(np.pi * x)) / 2
    pattern = sparse.diags([1.0] * 4, [-cells, -1, 0, 1], shape=(start.size, start.size))
    return integrate.solve_ivp(rates, (0, 1), start.ravel(), method="BDF", jac_sparsity=pattern, rtol=1e-4, dense_output=True).y[:, -1]


def solve_crowd() -> object:
    step = 0.025
    x = np.arange(step / 2, size, step)
    kernel = step * np.exp(-(np.subtract.outer(x, x) ** 2))
    linear = 0.3 / step**2 * np.diff(np.pad(np.eye(len(x)), [(1, 1), (0, 0)], mode="edge"), 2, axis=0) - np.eye(len(x))
    u, change = np.full_like(x, 0.5), np.ones_like(x)
    while np.abs(change).max() > 1e-4:
        crowding = kernel @ u
        change = np.linalg.solve(linear - np.diag(crowding) - u[:, None] * kernel, linear @ u + 1 + np.sin(2 * x) / 2 - u * crowding)
        u -= change
    return u


def solve_well() -> object:
    from scipy import linalg

    x, step = np.linspace(-3, 3, 1001, retstep=True)
    diagonal = (2 / step**2 + (x**2 - 2) ** 2 + x)[1:-1]
    return linalg.eigh_tridiagonal(diagonal, np.full(len(diagonal) - 1, -1 / step**2), select="i", select_range=(0, size - 1))


def solve_basket() -> object:
    """Average antithetic paths until the standard error is a thousandth of the price."""
    random, batch, means = np.random.default_rng(0), 2048, list[float]()
    while len(means) < 16 or np.std(means) > 1e-3 * np.mean(means) * np.sqrt(len(means)):
        shocks = 0.3 * (0.4**0.5 * random.standard_normal((batch, 1)) + 0.6**0.5 * random.standard_normal((batch, size)))
        means.append(np.mean([np.maximum(1.05 - np.exp(0.03 - 0.045 + sign * shocks).mean(axis=1), 0) for sign in (1, -1)]).item())
    return np.exp(-0.03) * np.mean(means)


# Each peer comes with the modules that are imported before the clock starts.
PEERS: dict[str, tuple[Callable[[], object], str]] = {
    "check data": (read_table, "pandas"),
    "solve box": (solve_chain, "scipy.integrate"),
    "solve integrals": (solve_crowd, ""),
    "solve eigen": (solve_well, "scipy.linalg"),
    "solve dimensions": (solve_basket, "numpy.random"),
    "eval point": (lambda: network(f"chain-{size}.onnx")(np.array([[0.3, 0.6]])), "onnxruntime"),
    "eval table": (eval_table, "onnxruntime pandas"),
    "serve": (lambda: network("chain-2.onnx")(scattered()), "onnxruntime"),
    "plot png": (plot_maps, "onnxruntime matplotlib.figure matplotlib.backends.backend_agg"),
    "plot pdf": (plot_maps, "onnxruntime matplotlib.figure matplotlib.backends.backend_pdf"),
    "export csv": (lambda: write_table(*on_grid()), "onnxruntime pandas"),
    "export npz": (write_npz, "onnxruntime"),
    "export nc": (write_netcdf, "onnxruntime netCDF4"),
    "export vtu": (write_vtu, "onnxruntime meshio"),
    "stats": (sobol_indices, "onnxruntime scipy.stats"),
}


def clocks() -> Numbers:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return np.array([time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime])


work, modules = PEERS[name] if kind == "peer" else (by_package, "")
for module in modules.split():
    importlib.import_module(module)
before = clocks()
work()
seconds, cpu_seconds = clocks() - before
json.dump({"seconds": seconds, "cpu_seconds": cpu_seconds}, sys.stdout)
