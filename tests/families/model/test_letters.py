import pytest

from symtsa.families.model.letters import Letters
from symtsa.notation.read.calls import resolve
from symtsa.notation.read.reader import read

LETTERS = Letters(vectors={"y": ("y_1", "y_2")}, aliases={"epsilon": "varepsilon"})


def split(text):
    return LETTERS.split(resolve(read(text), lambda _: True, wide_slash=False))


@pytest.mark.parametrize(
    ("text", "name", "time"),
    [
        ("Y_{t-1}", "Y", "t-1"),
        ("Y[t-1]", "Y", "t-1"),
        ("y_{1,t}", "y_1", "t"),
        ("y_{2t-1}", "y_2", "t-1"),
        ("y_1(t)", "y_1", "t"),
        ("y_t", "y", "t"),
        ("Y_{2t}", "Y", "2t"),
        (r"\epsilon_3", "varepsilon", "3"),
        (r"\hat Y_t", "Yhat", "t"),
    ],
)
def test_split(text, name, time):
    assert split(text) == (name, read(time))


@pytest.mark.parametrize("text", ["Y", "e_t(2)", r"\gamma(t,s)", r"\phi_{k,k}"])
def test_other_shapes_do_not_split(text):
    assert split(text) is None


@pytest.mark.parametrize("bracket", ["", "(", "["])
@pytest.mark.parametrize("name", ["Y", "y", "y_2", "ztilde"])
def test_at_is_the_inverse_of_split(bracket, name):
    letters = Letters(bracket=bracket, vectors=LETTERS.vectors)
    assert letters.split(letters.at(name, read("t-1"))) == (name, read("t-1"))
