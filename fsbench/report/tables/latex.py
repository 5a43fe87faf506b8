"""A table as LaTeX. Whatever a name holds, it stays text."""

import re
import textwrap
import unicodedata

from fsbench.report.content import Entry, PageTable

_GREEK = {"α": "alpha", "β": "beta", "η": "eta", "κ": "kappa", "λ": "lambda", "μ": "mu", "τ": "tau", "φ": "phi"}


_SYMBOLS = _GREEK | {"ψ": "psi", "ω": "omega", "Δ": "Delta", "≤": "leq", "≥": "geq", "→": "to"}


_LATEX = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # After a line break, these would be its arguments.
    | {character: f"$\\{name}$" for character, name in _SYMBOLS.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
    | {"−": "$-$", "–": r"\textendash{}", "₀": "$_0$", "…": r"\ldots{}", "’": "'"}
)


def latex_text(text: str) -> str:
    characters = unicodedata.normalize("NFC", " ".join(text.split()))
    return re.sub("-(?=-)", "-{}", "".join(map(_latex_character, characters)))


def as_latex(table: PageTable) -> str:
    def entry_text(entry: Entry) -> str:
        text = latex_text(entry.text)
        return (rf"\textbf{{{text}}}" if entry.bold else text) + (f"$^{{{entry.mark}}}$" if entry.mark else "")

    def stacked(text: str) -> str:
        parts = textwrap.wrap(text, 12, break_long_words=False, break_on_hyphens=False)
        return r"\shortstack{" + r"\\".join(map(latex_text, parts)) + "}" if len(parts) > 1 else latex_text(text)

    prose = [table.is_prose(i) for i in range(len(table.header))]
    paragraph = rf"p{{{(0.7 if len(prose) < 6 else 0.4) / max(1, sum(prose)):.2f}\linewidth}}"
    columns = "".join(paragraph if wraps else "l" if i < table.stub else "r" for i, wraps in enumerate(prose))
    head = r"\toprule " + " & ".join(map(stacked, table.header)) + r" \\ \midrule"
    blocks = ["\n".join(" & ".join(map(entry_text, line)) + r" \\" for line in block) for block in table.blocks]
    notes = [latex_text(note) for note in table.notes]
    notes += [f"$^{{{mark}}}$ {latex_text(text)}" for text, mark in table.footnotes.items()]
    parts = [
        r"% Needs \usepackage[T1]{fontenc} and \usepackage{booktabs,longtable}.",
        rf"\begingroup\{'footnotesize' if len(prose) < 7 else 'scriptsize'}\setlength{{\tabcolsep}}{{3pt}}",
        rf"\begin{{longtable}}{{{columns}}}",
        rf"\caption*{{{latex_text(table.title)}}} \\",
        rf"{head} \endfirsthead",
        rf"{head} \endhead",
        "\n\\addlinespace\n".join(blocks),
        r"\bottomrule",
        r"\end{longtable}",
        *(rf"\noindent {note}\par" for note in notes),
        r"\endgroup",
    ]
    return "\n".join(filter(None, parts)) + "\n"


def _latex_character(character: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so such a one is given by its number."""
    if character in _LATEX:
        return _LATEX[character]
    accented = character < "\u0180" and unicodedata.normalize("NFD", character)[0].isascii()
    if character.isprintable() and (character < "\u0100" or accented):
        return character
    return f"{{[}}U+{ord(character):04X}{{]}}"
