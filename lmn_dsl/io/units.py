"""Finds the units that the words of a table give to its probabilities."""

import re

_PERCENT = r"(?:[%％]|(?:per ?cent(?:age|o|uale)?|pct|pro[zc]ent|pour ?cent(?:age)?|por ?ciento|porcentaje)s?(?![a-z]))"
_OTHER = "|".join(
    (
        "[‰‱]",
        r"(?<![a-z])(?:pp[mb]|bps|basis points|p(?:ro|er)[ _]?mill?e?|odds|logit|(?-i:FIT))(?![a-z])",
        r"(?<![a-z])log(?:10|\(|[ _-](?:p|prob|probability|rate)\b)",
        r"(?:(?<![a-z])per|out of|/)[ _]?(?:100|10\^|10?[,.]000|1e\d|hundred|thousand|million|billion)",
        r"(?:^|[×*(\[]|\bx|\bin|units of) ?(?:1e-\d|10[\^⁻])",  # a power of ten as a factor
        r"[×*] ?100|\bx ?100|\b1 in(?! \d)",
    )
)
_AMOUNT = re.compile(rf"(?<![^\W_])\d\d?(?:[.,]\d+)?(?:{_PERCENT}| {_PERCENT}(?= \w))", re.IGNORECASE)
_ANY_UNIT = re.compile(f"{_OTHER}|{_PERCENT}", re.IGNORECASE)
_OTHER_UNIT = re.compile(_OTHER, re.IGNORECASE)
_PLAIN_PERCENT = re.compile(rf"(?<!\d)(?<!\d )(?<!not )(?<!not in ){_PERCENT}", re.IGNORECASE)


def mentions_unit(text: str) -> bool:
    """An amount, as in `95% upper bound`, is no unit."""
    return _ANY_UNIT.search(_AMOUNT.sub("", text)) is not None


def is_percent(text: str) -> bool:
    """And nothing more, as in a column of units."""
    return _PLAIN_PERCENT.fullmatch(text.strip("()[]").removeprefix("in ")) is not None


def says_percent(text: str) -> bool:
    """Whether a column's name has that unit, and no other."""
    return _PLAIN_PERCENT.search(_AMOUNT.sub("", text)) is not None and not _OTHER_UNIT.search(text)
