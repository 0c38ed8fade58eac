"""Timing inside a Python process: what counts as an import, and what counts as a cache."""

import gc
import inspect
import pkgutil
import time
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from typing import Any

_NEVER_REACHED = ("__main__", "cli", "reports", "coursework")


def import_sympy() -> None:
    """SymPy, with the modules that it imports on the first sum and the first question about a sign."""
    for name in ("sympy", "sympy.tensor.tensor", "sympy.assumptions.wrapper", "sympy.sets.setexpr"):
        import_module(name)


def import_symtsa() -> None:
    """Every module that symtsa would import on first use, its parser and its registry. No model is read."""
    import_sympy()
    for module in pkgutil.walk_packages(import_module("symtsa").__path__, "symtsa."):
        if module.name.split(".")[1] not in _NEVER_REACHED:
            import_module(module.name)
    import_module("symtsa.notation.read.reader")._parser()
    import_module("symtsa.quantities.registry").quantities()


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The CPU seconds that `work` takes, and its result. Collecting the garbage of imports is not charged to it."""
    gc.freeze()
    # While a CPU timer is set, Linux advances the clock of the whole process only in ticks of 4 ms.
    start = time.thread_time()
    result = work()
    return time.thread_time() - start, result


def each_cold(jobs: list[Callable[[], Any]]) -> list[tuple[float, Any]]:
    """`timed` for each job, after emptying every cache of a function that takes arguments, SymPy's included."""
    cached = type(lru_cache(lambda: None))
    caches = [f for f in gc.get_objects() if type(f) is cached and _takes_arguments(f.__wrapped__)]
    found = []
    for job in jobs:
        for cache in caches:
            cache.cache_clear()
        found.append(timed(job))
    return found


def _takes_arguments(function: Any) -> bool:
    return not inspect.isfunction(function) or bool(inspect.signature(function).parameters)
