"""Plain text from a paste that may hold wiki markup, BBCode, Markdown or HTML, in any mix."""

import html
import re
import unicodedata

TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("‘’´", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff\x00", "")
    | dict.fromkeys("•·▪■●◆\t", " ")
    | {"×": "x"}
)
BBCODE = (
    "b|i|u|s|size|color|colour|font|url|center|left|right|indent|sup|sub|highlight|code|pre|td|th|h[1-6]?"
    "|spoiler|sblock|quote|list|li|ul|ol|table|tr|hr|br|ooc|fieldset"
)
MARKUP = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in [
        (
            r"<!--[^<>]{0,500}-->|<summary>\s?spoiler[^<]{0,20}</summary>|<ref\b[^<>]{0,200}>[^<]{0,500}</ref>",
            "",
        ),
        (r"</?(?:br|p|div|li|tr|hr|h[1-6]|details|summary|blockquote)\b[^<>]{0,500}>", "\n"),
        (r"</?[a-z][a-z0-9]{0,15}(?: [^<>]{0,500})?/?>", " "),
        (r"\[\[(?:category|file|image):[^\[\]]{0,300}\]\]|\{\{[^{}]{0,2000}\}\}|__[A-Z]{3,20}__(?=\n)", ""),
        (r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]|]{1,200})\]\]", r"\1"),
        (r"!\[[^\[\]]{0,200}\]\([^()]{0,500}\)|\[img[^\[\]]{0,50}\][^\[\]]{0,500}\[/img\]", ""),
        (r"\[([^\[\]]{0,200})\]\((?:https?:|/|#)(?:[^()]|\([^()]{0,99}\)){0,500}\)", r"\1"),
        (r"\[https?://[^\s\[\]]{1,500} ([^\[\]]{1,200})\]", r"\1"),
        (r"\[(?:\*|hr|br|/tr|/li)\]", "\n"),
        (rf"\[/?(?:{BBCODE})(?:=[^\[\]]{{0,300}})?\]|\[ ?(?:edit(?: \| edit source| source)?)? ?\]", " "),
        (r"^ ?(?:[>#]{1,6} ?){1,6}|^ ?- (?=[^\W\d]|\*)", ""),
        (r"\\(?=[^\w\s]|_)", ""),
        # A code fence may name its language.
        (r"^```(?-i:[a-z]{1,12})$", ""),
        (r"'{2,}|[*`|]+|(?<!\w)_{1,3}(?=[^\W_])|(?<=[^\s_])_{1,3}(?!\w)", " "),
        # Rulers and wiki headings. A droid's "Con ---" loses its dashes, which reads the same.
        (r"[-_~]{3,}|={2,}", "\n"),
    ]
]
TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r" {2,}", " "),
        (r" ?\n ?", "\n"),
        (r"\n{3,}", "\n\n"),
        (r" (?=[,;:)\]])|(?<=[(\[]) ", ""),
        # Two lines run together with no space between them.
        (
            r"(?<=\d)(?=[A-Z][a-z]{2})"
            r"|(?<=[a-z]{3})(?=hp \d|(?:Small|Medium|Large|Huge) )|(?<=[a-z\d])(?=CL \d)",
            " ",
        ),
        # The books' raised H and B, for a Human's and a bonus feat, paste as plain letters.
        (r"(?:(?<=[a-z]{3})|(?<=\+\d)|(?<=\+\d\d)|(?<=\)))[HB](?![\w-])", ""),
        # A word that a PDF broke across two lines.
        (r"(?<=[a-z]{2})-\n(?=[a-z]{2})", ""),
        (r"(?<=\w-)\n(?=[A-Z][a-z])(?<![Cc]on-\n)", ""),
    ]
]


def plain_text(text: str) -> str:
    text = unicodedata.normalize("NFKC", html.unescape(text).translate(TYPOGRAPHY))
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    for pattern, replacement in MARKUP + TIDYING:
        text = pattern.sub(replacement, text)
    return text.strip()
