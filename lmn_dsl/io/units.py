"""Finds the units that the words of a table give to its probabilities."""

import re

_PERCENT = r"(?:%|(?:per ?cent(?:age|o|uale)?|pct|pro[zc]ent|pour ?cent(?:age)?|por ?ciento|porcentaje)s?(?![a-z]))"
_OTHER = "|".join(
    (
        "[‰‱]",
        r"(?<![a-z])(?:pp[mb]|bps|basis points|p(?:ro|er)[ _]?mill?e?|odds|logit|(?-i:FIT))(?![a-z])",
        r"(?<![a-z])log(?:10|\(|[ _-](?:p|prob|probability|rate)\b)",
        r"(?:per|out of|/)[ _]?(?:10|1[,.]000|1e|hundred|thousand|million|billion)",
        r"(?:[×*(]|\bx|\bin|units of) ?(?:1?e-\d|10[\^⁻-]|100+\b)",
        r"\b1 in(?! \d)",
    )
)
_AMOUNT = re.compile(rf"(?<![^\W_])\d\d?(?:[.,]\d+)?(?:{_PERCENT}| {_PERCENT}(?= \w))", re.IGNORECASE)
_ANY_UNIT = re.compile(f"{_OTHER}|{_PERCENT}", re.IGNORECASE)
_OTHER_UNIT = re.compile(_OTHER, re.IGNORECASE)
_PLAIN_PERCENT = re.compile(rf"(?<!\d)(?<!\d )(?<!not )(?<!not in ){_PERCENT}", re.IGNORECASE)


def unit_in(text: str) -> str | None:
    """The first that it mentions. An amount, as in `95% upper bound`, is no unit."""
    found = _ANY_UNIT.search(_AMOUNT.sub("", text))
    return found[0] if found else None


def is_unit(cell: str) -> bool:
    """Whether it starts with one, as a cell in a column of units does, and a remark does not."""
    return _ANY_UNIT.match(cell.lstrip("([").removeprefix("in ")) is not None


def says_percent(text: str) -> bool:
    """And no other unit."""
    return _PLAIN_PERCENT.search(_AMOUNT.sub("", text)) is not None and not _OTHER_UNIT.search(text)
