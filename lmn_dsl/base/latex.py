"""Any text as LaTeX that prints it, with no package and under any engine."""

import unicodedata

from .text import printable

# These are right in both of LaTeX's usual font encodings. The empty groups break ligatures such as -- and !`.
_ASCII = {
    **{each: f"\\{each}" for each in "#%&_{}"},
    **{each: f"{{{each}}}" for each in "[]*"},  # or one could be read as an argument of the command before it
    **{each: f"{each}{{}}" for each in "-`'"},
    "$": r"{\char36}",
    '"': r"\texttt{\char34}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\ensuremath{\sim}",
    **{each: rf"\ensuremath{{{each}}}" for each in "<>|"},
}
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "…": "dots"}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_SYMBOL_NAMES = """
    ¬neg ∧wedge ∨vee ⊕oplus ≥geq ≤leq ≠neq ≈approx ±pm ×times ·cdot √surd ∞infty →to ∅emptyset ∈in ∑Sigma ‖Vert ℓell
    αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau
    υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega
"""
_KNOWN = {
    **_ASCII,
    **{letter: f"\\{name}{{}}" for letter, name in _LETTERS.items()},
    **{each[0]: f"\\ensuremath{{\\{each[1:]}}}" for each in _SYMBOL_NAMES.split()},
    **{raised: rf"\ensuremath{{^{{{plain}}}}}" for raised, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", strict=True)},
    **{lowered: rf"\ensuremath{{_{digit}}}" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "−": r"\ensuremath{-}",
    "–": "--",
}


def latex_text(text: str) -> str:
    """A character that LaTeX's own fonts lack is given by its number, as in <U+4E2D>."""
    return "".join(map(_character, unicodedata.normalize("NFC", printable(text))))


def _character(character: str) -> str:
    if character in _KNOWN or character.isascii():
        return _KNOWN.get(character, character)
    letter, *accents = unicodedata.normalize("NFD", character)
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    return latex_text(f"<U+{ord(character):04X}>")
