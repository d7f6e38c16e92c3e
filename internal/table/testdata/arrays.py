"""Writes the files of TestArrays into the current folder."""

import numpy as np

x, t = np.array([-1, 1], dtype="i2"), np.array([0, 1, 2], dtype=">f4")
u = np.array([[1, 2, 3], [4, np.nan, 6]])
xs, ts = (a.ravel() for a in np.meshgrid(x, t, indexing="ij"))
np.savez_compressed("vectors.npz", x=x, t=t, u=np.asfortranarray(u), note=np.array({}))
np.savez_compressed("broadcast.npz", x=x[:, None], t=t[None, :], u=u)
np.save("records.npy", np.rec.fromarrays([xs, ["probe"] * 6, ts, u.ravel()], names="x,name,t,u"))
np.save("fortran.npy", np.array([xs, ts, u.ravel()]).T)
np.savez_compressed("square.npz", x=x, t=x, u=u[:, :2])
np.savez_compressed("objects.npz", x=x, u=np.array([1, None]))
