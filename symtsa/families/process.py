"""A process: the solution of a system, as seen through linear forms in its series and noises."""

from abc import ABC, abstractmethod
from typing import Literal

from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.regions.conditions import Condition
from symtsa.algebra.regions.region import Region
from symtsa.algebra.sequences.form import Form
from symtsa.families.model.system import System

PropertyName = Literal["causal", "stationary", "invertible", "stable"]


class Process(ABC):
    """Times are whole numbers. Where the system has an `origin`, that letter stands for time 0.

    A method raises DoesNotExistError for a quantity that does not exist, and UndecidedError for one left open.
    """

    system: System
    assumed: Condition
    """What is taken for granted beyond the stated conditions: that symbolic AR factors are causal."""
    region: Region
    """The stated and the assumed conditions."""
    first_time: int | None
    """The earliest time at which the series exist, or None if they have always run."""
    reading: str = ""
    """Where the given values can be read in several ways, which way this is, as a clause for a message."""

    @abstractmethod
    def shocks(self, form: Form) -> Form:
        """`form` in the noises alone. Two forms are the same random variable exactly when these are equal."""

    @abstractmethod
    def mean(self, form: Form) -> Scalar: ...

    @abstractmethod
    def covariance(self, first: Form, second: Form) -> Scalar: ...

    @abstractmethod
    def forecast(self, form: Form, origin: int) -> Form:
        """The best linear predictor of `form` from the series up to `origin`, in series and noises up to then."""

    @abstractmethod
    def observed(self, form: Form) -> Form:
        """`form` with every value that the observations give or determine put in."""

    @abstractmethod
    def condition(self, name: PropertyName, form: Form | None = None) -> Condition:
        """When the series, or a `form` in them such as ∇Y, has this property. Nothing is assumed.

        "stationary" is that a stationary solution exists, with moments that do not depend on time.
        """
