import pytest

from symtsa.errors import InputError
from symtsa.families.model.conventions import BOOKS, Conventions, conventions_of


def test_unset_keys_take_their_defaults():
    conventions = conventions_of({"ma": "minus"})
    assert (conventions.ma, conventions.pi, conventions.get("pi")) == ("minus", None, Conventions().get("pi"))
    assert conventions_of(None) == Conventions()
    assert conventions_of("Cryer-Chan") is BOOKS["cryer-chan"]


@pytest.mark.parametrize(
    ("value", "hint"),
    [("cryer", "cryer-chan"), ({"spectra": "cycles"}, "spectrum"), ({"ma": "-"}, "plus"), (3, "book")],
)
def test_unknown_conventions_name_the_choices(value, hint):
    with pytest.raises(InputError, match=hint):
        conventions_of(value)
