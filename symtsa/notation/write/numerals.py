"""The digits of a number, of any length."""

from decimal import Decimal

from symtsa.notation.build import decimal_places
from symtsa.notation.tree import Number


def digits(number: Number) -> str:
    """`number` with the decimals that it was typed with. One whose decimals never end is rounded to them."""
    places = number.places or 0
    if (number.value * 10**places).denominator > 1:
        places = decimal_places(number.value) or places
    # Decimal writes any number of digits, where str stops at 4,300.
    text = format(Decimal(round(number.value * 10**places)), "f").zfill(places + 1)
    return (f"{text[:-places]}.{text[-places:]}" if places else text) + "..." * number.continues
