"""Plain text as LaTeX that pdfLaTeX can set, and about how wide it will be."""

import re
import unicodedata
from functools import cache

_GREEK = {"α": "alpha", "β": "beta", "η": "eta", "κ": "kappa", "λ": "lambda", "μ": "mu", "τ": "tau", "φ": "phi"}


_SYMBOLS = _GREEK | {"ψ": "psi", "ω": "omega", "Δ": "Delta", "≤": "leq", "≥": "geq", "→": "to"}
_SYMBOLS |= {"±": "pm", "×": "times", "✓": "surd", "△": "bigtriangleup", "▽": "bigtriangledown"}


_LATEX = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # After a line break, these would be its arguments.
    | {character: f"$\\{name}$" for character, name in _SYMBOLS.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
    | {"“": r"\textquotedblleft{}", "”": r"\textquotedblright{}"}
    | {"−": "$-$", "–": r"\textendash{}", "₀": "$_0$", "²": "$^2$", "·": r"$\cdot$", "…": r"\ldots{}", "’": "'"}
)


def latex_text(text: str) -> str:
    characters = unicodedata.normalize("NFC", " ".join(text.split()))
    return re.sub("-(?=-)", "-{}", "".join(map(_latex_character, characters)))


def _latex_character(character: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so such a one is given by its number."""
    if character in _LATEX:
        return _LATEX[character]
    accented = character < "\u0180" and unicodedata.normalize("NFD", character)[0].isascii()
    if character.isprintable() and (character < "\u0100" or accented):
        return character
    return f"{{[}}U+{ord(character):04X}{{]}}"


# In points, for the standard classes' \footnotesize.
_WIDTHS = dict.fromkeys("ijl.,:;'!|[]’", 2.4) | dict.fromkeys(" frst()-I", 3.3) | dict.fromkeys("0123456789/", 4.3)
_WIDTHS |= dict.fromkeys("mwMW%@#&…→", 7.8) | dict.fromkeys("+=−±<>×≤≥_✓△▽", 6.9)
_PIECES = re.compile(r"[ -~]{1,10}?(?<=[._=/-])|[ -~]{1,8}|.")  # Of a long word: up to a separator, if one is near.


def text_width(text: str) -> float:
    """In points; seldom too little."""
    return sum(map(_character_width, " ".join(text.split())))


def breakable_text(text: str) -> str:
    """For a paragraph. A line may end inside a long word, such as a setting's key or a file's name."""
    words = re.sub('"([^"]*)"', r"“\1”", unicodedata.normalize("NFC", text)).split()
    return " ".join(
        latex_text(word) if text_width(word) < 70 else r"\allowbreak{}".join(map(latex_text, _PIECES.findall(word)))
        for word in words
    ).replace(" = ", "~= ")


@cache
def _character_width(character: str) -> float:
    if _latex_character(character).startswith("{[}U+"):
        return 42.0
    return _WIDTHS.get(character, 6.4 if character.isupper() else 4.6)
