"""Any text as LaTeX that prints it, with no package and under any engine."""

import re
import unicodedata

from .text import printable

# These are right in both of LaTeX's usual font encodings.
_ASCII = {
    **{each: f"\\{each}" for each in "#%&_{}"},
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
    "–": r"\textendash{}",
}
_INSIDE_A_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[`!?])(?=`)|(?<=')(?=')")


def latex_text(text: str) -> str:
    """A character that LaTeX's own fonts lack is given by its number, as in <U+4E2D>."""
    pieces = _INSIDE_A_LIGATURE.split(unicodedata.normalize("NFC", printable(text)))
    return "{}".join("".join(map(_character, piece)) for piece in pieces)


def _character(character: str) -> str:
    if character in _KNOWN or character.isascii():
        return _KNOWN.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{letter}}}"
    return latex_text(f"<U+{ord(character):04X}>")
