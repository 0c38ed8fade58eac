"""Writes the pickles beside this file. It is run with version 0.1 installed, which is commit d429d80."""

import pickle
from pathlib import Path

import sympy as sp

import symtsa as ts


def samples():
    """Things that users store, by name. A model has been used first, as a stored one usually has."""
    k, odd = sp.Symbol("k", integer=True, nonnegative=True), sp.Symbol("my rate", positive=True)
    models = {
        "named": ts.model("ARMA(1,1)", "cryer-chan"),
        "normal": ts.model(r"Y_t = 1 + 0.5 Y_{t-1} + e_t; e_t \sim N(0, 3); Y_T = 2"),
        "symbols": ts.ARMA([odd], [sp.Symbol("rho1")], 2),
        "hidden": ts.model("Y_t = X_t + e_t; X_t = 0.5 X_{t-1} + u_t").of("X"),
        "vector": ts.VAR([[0.5, 0.1], [0, 0.25]], sigma=[[1, 0], [0, 2]]),
        "started": ts.model("Y_t = Y_{t-1}/t + e_t; Y_1 = 1"),
        "recurrence": ts.model("a_n = a_{n-1} + a_{n-2}; a_0 = 0; a_1 = 1"),
        "iterated": ts.model("u_n = u_{n-1}^2 + 1; u_0 = 1"),
        "identified": ts.model(r"Y_t = \phi Y_{t-1} + e_t; \rho_1 = 0.5; \gamma_0 = 4"),
        "order": ts.model("AR(p)"),
    }
    models["named"].acf(3), models["vector"].acvf(2), models["started"].variance(3), models["recurrence"].term(9)
    formulas = {
        "power": ts.model("a_n = 2 a_{n-1} + 1; a_0 = 0").term(k),
        "cases": ts.ARMA([0.5], [0.25]).acf(k),
        "cubic": ts.AR([0.5, 0, 0.25]).acf(k),
        "quintic": ts.AR([0.5, 0, 0, 0, 0.25]).psi(k),
        "open cubic": ts.AR([sp.Symbol("a"), 0, 0.25]).psi(k),
        "matrix": models["vector"].psi(k),
        "sum": models["started"].variance(k + 1),
    }
    others = {"orders": models["named"].orders(), "verdict": ts.check("AR(1)", r"\rho_2 = \phi")}
    return {"models": models, "formulas": formulas, "others": others}


if __name__ == "__main__":
    for name, sample in samples().items():
        Path(__file__).with_name(f"{name}.pickle").write_bytes(pickle.dumps(sample))
