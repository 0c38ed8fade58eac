"""Results that an immutable object keeps for its own lifetime."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def remembered(method: Method) -> Method:
    """A method, or a function of an object, that computes once for each object and arguments.

    Unlike `functools.cache`, it frees the results together with the object.
    """
    slot = f"_results_of_{method.__name__}"

    @wraps(method)
    def recall(self: object, *arguments: Any, **named: Any) -> Any:
        results, key = vars(self).setdefault(slot, {}), (*arguments, *named.items())
        if key not in results:
            results[key] = method(self, *arguments, **named)
        return results[key]

    return cast(Method, recall)
