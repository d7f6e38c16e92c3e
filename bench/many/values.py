"""Find the values of the published problems by methods that share nothing with Gridless."""

import numpy as np
from scipy import integrate, stats

D = 100


def hjb() -> float:
    """By Cole and Hopf's transform, exp(-u) solves the heat equation."""
    return float(-np.log(stats.chi2(D).expect(lambda s: 2 / (1 + 2 * s), lb=10, ub=300)))


def allen_cahn(cells: int) -> float:
    """By central differences in the radius."""
    r, h = np.linspace(0, 16, cells + 1, retstep=True)

    def rate(_: float, u: np.ndarray) -> np.ndarray:
        change: np.ndarray = u - u**3
        change[0] += 2 * D * (u[1] - u[0]) / h**2
        change[1:-1] += np.diff(u, 2) / h**2 + (D - 1) / r[1:-1] * (u[2:] - u[:-2]) / (2 * h)
        return change

    run = integrate.solve_ivp(rate, (0, 0.3), 1 / (2 + 0.4 * r**2), "LSODA", rtol=1e-10, atol=1e-12, lband=1, uband=1)
    return float(run.y[0, -1])


def default_risk(paths: int = 40_000, steps: int = 20) -> float:
    """By regression on paths, backward in time. The mean of the plain payoff, which is known, is the control."""
    random, dt = np.random.default_rng(0), 1 / steps

    def discount(u: np.ndarray) -> np.ndarray:
        return np.asarray(np.interp(u, [50, 70], [0.2, 0.02]) / 3 + 0.02)

    logs = 0.2 * random.standard_normal((paths, D))
    payoff = 100 * np.exp(logs.min(1))
    carried, later = payoff, discount(payoff)
    for n in range(steps - 1, -1, -1):
        logs = logs * n / (n + 1) + 0.2 * np.sqrt(dt * n / (n + 1)) * random.standard_normal((paths, D))
        soft = np.log(np.exp(-12 / np.sqrt(1 - n * dt) * logs).sum(1))
        basis = np.vander((soft - soft.mean()) / (soft.std() + 1e-9), 5)
        now = discount(basis @ np.linalg.lstsq(basis, carried * np.exp(-dt * later), rcond=None)[0])
        carried, later = carried * np.exp(-dt * (now + later) / 2), now
    exact = integrate.quad(lambda x: stats.norm.sf(np.log(x / 100) / 0.2) ** D, 1e-9, 150, points=[60])[0]
    return float(carried.mean() - np.polyfit(payoff, carried, 1)[0] * (payoff.mean() - exact))


def american(d: int, steps: int = 8000) -> float:
    """By a binomial tree for the geometric mean, which is lognormal."""
    variance, dt = 0.25**2 * (1 + 0.75 * (d - 1)) / d, 2 / steps
    move = np.sqrt(variance * dt)
    up = (np.exp((-0.02 - 0.25**2 / 2 + variance / 2) * dt) - np.exp(-move)) / (2 * np.sinh(move))
    payoffs = np.maximum(np.exp(move * np.arange(-steps, steps + 1)) - 1, 0)
    values = payoffs[::2]
    for n in range(1, steps + 1):
        values = np.maximum(up * values[1:] + (1 - up) * values[:-1], payoffs[n:-n:2])
    return float(values[0])


if __name__ == "__main__":
    print(f"hjb           {hjb():.7f}")
    print(f"allen-cahn    {(4 * allen_cahn(1600) - allen_cahn(800)) / 3:.6f}")
    print(f"default-risk  {default_risk():.3f}")
    for assets in (3, 20, 100, 200):
        print(f"american-{assets:<4} {american(assets):.6f}")
