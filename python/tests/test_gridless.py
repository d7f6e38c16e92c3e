"""Run with `python -m unittest discover -s tests` in the folder python, and the program in GRIDLESS_PROGRAM."""

import gc
import runpy
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import pandas
from numpy.testing import assert_allclose, assert_array_equal

import gridless

DECAY = {
    "domain": {"t": (0, np.float64(1))},
    "parameters": {"k": np.array([1, 2])},
    "unknowns": ["u"],
    "equations": ["u_t = -k*u"],
    "conditions": {"t = 0": "u = 1"},
}


class Evaluating(unittest.TestCase):
    decay: gridless.Run

    @classmethod
    def setUpClass(cls) -> None:
        cls.decay = gridless.solve(DECAY, tolerance=1e-5, threads=1)

    def test_coordinates_broadcast(self) -> None:
        t, k = np.linspace(0, 1, 300)[:, None], np.linspace(1, 2, 301)
        assert_allclose(self.decay.eval("u_t", t=t, k=k), -k * np.exp(-k * t), atol=1e-3)
        self.assertEqual(self.decay.eval("[u, t]", t=t, k=1).shape, (300, 1, 2))
        self.assertEqual(self.decay.eval(t=0, k=1).shape, ())
        self.assertEqual(self.decay.eval(t=[], k=1).shape, (0,))
        assert_array_equal(self.decay.eval("t", t=[0.25, 7], k=1), [0.25, np.nan])
        self.assertEqual((self.decay.axes, self.decay.unknowns), ({"t": (0, 1), "k": (1, 2)}, ["u"]))

    def test_an_integral_needs_no_coordinate_along_it(self) -> None:
        assert_allclose(self.decay.eval("integral(u, over=[t])", k=[1, 2]), [1 - np.exp(-1), (1 - np.exp(-2)) / 2], atol=1e-4)

    def test_mistakes_leave_the_run_usable(self) -> None:
        for expression, point, message in [("v", {"t": 0, "k": 1}, "unknown name"), ("u", {"t": 0}, "for k"), ("u", {"y": 0}, "no axis y")]:
            with self.assertRaisesRegex(gridless.Mistake, message):
                self.decay.eval(expression, **point)
        with mock.patch("numpy.stack", side_effect=KeyboardInterrupt), self.assertRaises(KeyboardInterrupt):
            self.decay.eval(t=0, k=1)
        assert_allclose(self.decay.eval(t=0, k=1), 1, atol=1e-4)

    def test_threads_share_a_run(self) -> None:
        with ThreadPoolExecutor(4) as pool:
            values = pool.map(lambda n: self.decay.eval(f"{n}*k", t=np.zeros(5000), k=2).mean(), range(70))
        assert_array_equal(list(values), 2 * np.arange(70))

    def test_other_commands(self) -> None:
        statistics = self.decay.stats("-u", {"k": "uniform(1, 2)"}, at={"t": 1}, exceed=np.array([-0.2, 0]))
        assert_allclose(statistics["points"][0]["mean"], np.exp(-2) - np.exp(-1), rtol=1e-3)
        with tempfile.TemporaryDirectory() as folder:
            self.decay.export(Path(folder, "a.npz"), "u_t", grid={"t": 5}, at={"k": 1.5})
            with self.assertWarnsRegex(UserWarning, "outside the domain"):
                self.decay.export(Path(folder, "a.csv"), at={"t": 7, "k": 1})
            with np.load(Path(folder, "a.npz")) as saved:
                assert_array_equal(saved["u_t"], self.decay.eval("u_t", t=saved["t"], k=1.5))

    def test_a_notebook_gets_a_plot(self) -> None:
        for run in self.decay, gridless.Run(self.decay.path / "model.safetensors"):
            self.assertEqual(run._repr_png_()[:4], b"\x89PNG")
        self.assertIn("converged", repr(self.decay))


class Solving(unittest.TestCase):
    def test_text_overrides_and_the_temporary_folder(self) -> None:
        with self.assertWarns(gridless.Unconverged):
            run = gridless.solve(gridless.example("heat"), set={"constants.k": 0.25}, steps=1, tolerance=1e-12)
        self.assertEqual(run.eval("k", x=0.5, t=0), 0.25)
        folder = run.path
        del run
        gc.collect()
        self.assertFalse(folder.exists())

    def test_mistakes(self) -> None:
        with self.assertRaisesRegex(gridless.Mistake, r"stdin:4:\d+: unknown name"):
            gridless.solve(DECAY | {"equations": ["u_t = q"]})
        with self.assertRaisesRegex(gridless.Mistake, "absent.yaml"):
            gridless.check(Path("absent.yaml"))
        with self.assertRaisesRegex(gridless.Mistake, "cannot read the model"):
            gridless.Run("absent.out")

    def test_complex_fields_vector_axes_and_named_values(self) -> None:
        problem = {
            "domain": {"t": [0, 1]},
            "parameters": {"a": {"range": [0, 1], "dim": 2}, "run": {"values": ["A", "B"]}},
            "unknowns": {"u": {"complex": True}},
            "equations": ["u_t = i*if(run = A, a1, a2)"],
            "conditions": {"t = 0": "u = 1"},
        }
        run = gridless.solve(problem, threads=1)
        assert_allclose(run.eval("u", t=1, a=[0.2, 0.7], run=["A", "B"]), [1 + 0.2j, 1 + 0.7j], atol=1e-2)

    def test_keywords_that_python_respells(self) -> None:
        run = gridless.solve(DECAY | {"parameters": {"ϕ": [1, 2]}, "equations": ["u_t = -ϕ*u"]}, tolerance=0.1, threads=1)
        self.assertEqual(run.eval("ϕ", t=0, ϕ=1.5), 1.5)
        with tempfile.TemporaryDirectory() as folder:
            run.export(Path(folder, "a ü.py"), "ϕ")
            self.assertEqual(runpy.run_path(f"{folder}/a ü.py")["solution"](0, ϕ=1.5), 1.5)

    def test_masked_values_are_missing(self) -> None:
        frame = {"t": [0.1, 0.2, 0.3], "k": 1, "u": np.ma.masked_equal([1, -999, 1], -999)}
        self.assertIn("2 of 3 rows", gridless.check(DECAY, frame))

    def test_a_frame_is_fitted(self) -> None:
        t = np.linspace(0.1, 1, 10)
        frame = pandas.DataFrame({"u": np.where(t < 1, np.exp(-1.5 * t), np.nan), "t": t})
        problem = {key: value for key, value in DECAY.items() if key != "parameters"} | {"fit": {"k": 1}}
        with self.assertWarnsRegex(UserWarning, "dropped 1 of the 10 rows"):
            run = gridless.solve(problem, data=frame, threads=1)
        assert_allclose(run.result["fit"]["k"]["value"], 1.5, rtol=1e-3)

    def test_a_fit_of_a_frame_resumes_and_starts_another(self) -> None:
        t = np.linspace(0.1, 1, 10)
        frame = {"t": t, "u": np.exp(-1.5 * t)}
        problem = {key: value for key, value in DECAY.items() if key != "parameters"} | {"fit": {"k": 1}}
        with tempfile.TemporaryDirectory() as folder:
            with self.assertWarns(gridless.Unconverged):
                gridless.solve(problem, frame, output=folder, steps=2, threads=1)
            run = gridless.solve(problem, frame, output=folder, resume=True, threads=1)
            assert_allclose(run.result["fit"]["k"]["value"], 1.5, rtol=1e-2)
            self.assertLess(gridless.solve(problem, frame, from_=run.path, threads=1).result["steps"], run.result["steps"])
