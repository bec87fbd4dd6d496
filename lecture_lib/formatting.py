"""Output formatting that every layer shares: minus signs, p-values, HTML and MIME types."""

import html
import re

WIDGET_VIEW_MIME_TYPE = "application/vnd.jupyter.widget-view+json"

NO_MATHJAX_CLASSES = "tex2jax_ignore mathjax_ignore"
"""The CSS classes that exclude an element from typesetting in MathJax 2 and 3."""


def format_minus_signs(text: str) -> str:
    """Replace the hyphen of each negative number in `text` with a minus sign.

    >>> format_minus_signs("log-likelihood -2.5")
    'log-likelihood −2.5'
    """
    return re.sub(r"(?<![^\W\d])-(?=[\d.∞])", "−", text)


def format_p_value(p_value: float, level: float = 0.05) -> str:
    """Format a p-value for a sentence. It never rounds to 0, or up to the significance `level`.

    >>> [format_p_value(p) for p in (1e-9, 0.00123, 0.04999, 0.1164)]
    ['p < 0.0001', 'p = 0.0012', 'p = 0.049', 'p = 0.116']
    """
    if p_value < 1e-4:
        return "p < 0.0001"
    if p_value > 0.999:
        return "p > 0.999"
    decimals = 4 if p_value < 0.01 else 3
    if p_value < level:
        p_value = min(p_value, level - 10**-decimals)
    return f"p = {p_value:.{decimals}f}"


def escape_html(text: str) -> str:
    """Escape `text` for a notebook's HTML output, where MathJax would typeset `$…$`."""
    return html.escape(text).replace("$", "<span>$</span>")
