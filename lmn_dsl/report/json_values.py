"""Plain data with quantities in it, as JSON values."""

from collections.abc import Mapping
from typing import Any

from ..base import limits
from ..base.quantity import Quantity
from ..functions.distribution import Distribution

FORMAT = 1  # of every command's JSON but that of `analyze`
Json = dict[str, Any]


def quantity_json(quantity: Quantity, rational: bool = False) -> Json:
    fields: Json = {"value": quantity.value, "low": quantity.low, "high": quantity.high, "method": quantity.method}
    if quantity.method == "exact" and quantity.low != quantity.high:
        fields["text"] = str(quantity)  # which has the digits that a float cannot hold
    if rational:
        exact = quantity.fraction
        is_short = exact is not None and max(map(int.bit_length, exact.as_integer_ratio())) <= limits.INTEGER_BITS
        fields["fraction"] = str(exact) if is_short else None
    return fields


def distribution_json(distribution: Distribution) -> Json:
    """To be merged into a report. One without the key is for fair coins."""
    named = {name: float(bias) for name, bias in distribution.named}
    return {} if distribution.is_uniform else {"bias": {"common": float(distribution.common), "named": named}}


def record_json(record: Mapping[Any, object], rational: bool = False) -> Json:
    return {str(key): _value_json(value, rational) for key, value in record.items()}


def _value_json(value: object, rational: bool) -> object:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Quantity):
        return quantity_json(value, rational)
    if isinstance(value, list | tuple):
        return [_value_json(each, rational) for each in value]
    if isinstance(value, Mapping):
        return record_json(value, rational)
    raise TypeError(f"a fact must be read as plain data, and not as a {type(value).__name__}")
