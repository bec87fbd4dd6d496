"""Conversion of TeX to the part of MathML that every browser renders.

Chromium never breaks a line inside a `<math>` element. A long formula is therefore split into
several, in nested inline blocks, which wrap on a narrow screen at the weakest operator first.
"""

from collections.abc import Callable
from html import escape
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from latex2mathml.converter import convert

THIN_SPACE = "0.167em"
OPENING_BRACKETS = ("(", "[", "{")
CLOSING_BRACKETS = (")", "]", "}")
MAX_UNBROKEN_LENGTH = 14  # characters

# Whether a line may break between two nodes, from the best place to the worst.
BREAK_RULES: list[Callable[[Element, Element], bool]] = [
    lambda before, _: before.tag == "mspace" and before.get("width") in ("1em", "2em"),
    lambda _, node: node.tag == "mo" and node.text in tuple("=<>≤≥≈∼∝→⟶⇒⟹⇔⟺"),
    lambda _, node: node.tag == "mo" and node.text in tuple("+−×·") and "lspace" not in node.attrib,
]


def convert_tex(tex: str, display: str) -> str:
    """Convert `tex` for `display` "inline" or "block". Invalid TeX is returned as escaped text."""
    try:
        root = fromstring(convert(tex.replace("{aligned}", "{align*}"), xmlns="", display=display))
    except Exception:  # The converter's errors share no base class.
        return f'<code class="unconverted">{escape(tex)}</code>'
    for parent in list(root.iter()):
        _fix_layout(parent)
        children = [child for child in parent if child.tag != "mspace"]
        row = [None, *children, None] if parent.tag in ("mrow", "mtd") else []
        for before, node, after in zip(row, row[1:], row[2:], strict=False):
            if node is not None:
                _fix_spacing(before, node, after)
    html = _format_row(list(root), display == "block")
    return f'<span class="formula scroll">{html}</span>' if display == "block" else html


def _format_row(nodes: list[Element], is_block: bool, rule_index: int = 0) -> str:
    """Format `nodes` as HTML that can wrap where `BREAK_RULES[rule_index:]` allow."""
    if (
        len(nodes) == 1
        and nodes[0].tag == "mrow"
        and not nodes[0].attrib
        and not _is_fenced(nodes[0])
    ):
        return _format_row(list(nodes[0]), is_block)
    if is_block and nodes and (html := _format_container(nodes[0], nodes[1:])):
        return html
    length = sum(len(text) for node in nodes for text in node.itertext())
    if length <= MAX_UNBROKEN_LENGTH or rule_index == len(BREAK_RULES):
        content = "".join(tostring(node, encoding="unicode", method="html") for node in nodes)
        style = ' displaystyle="true"' if is_block else ""
        # Without the mrow, Firefox would break the line after any operator.
        return f"<math{style}><mrow>{content}</mrow></math>"
    groups = _split_row(nodes, BREAK_RULES[rule_index])
    parts = [_format_row(group, is_block, rule_index + 1) for group in groups]
    return "".join(f"<span>{part}</span>" if is_block and parts[1:] else part for part in parts)


def _is_fenced(node: Element) -> bool:
    """Return whether `node` has stretchy brackets, which need all of its content in one row."""
    return any(child.get("stretchy") == "true" for child in node)


def _format_container(node: Element, trailing: list[Element]) -> str | None:
    """Format a box or a two-column alignment as HTML, so that its content can wrap."""
    if node.get("class") == "boxed" and len(trailing) <= 1:
        punctuation = _format_row(trailing, True) if trailing else ""
        return f'<span class="boxed">{_format_row(list(node), True)}</span>{punctuation}'
    alignments = {tuple(cell.get("columnalign") for cell in row) for row in node}
    if node.tag != "mtable" or trailing or alignments != {("right", "left")}:
        return None
    rows = (
        "".join(f"<span>{_format_row(list(cell), True)}</span>" for cell in row) for row in node
    )
    return '<span class="aligned">' + "".join(f"<span>{row}</span>" for row in rows) + "</span>"


def _split_row(
    nodes: list[Element], can_break: Callable[[Element, Element], bool]
) -> list[list[Element]]:
    """Split `nodes` wherever `can_break` holds outside brackets."""
    groups, depth = [[nodes[0]]], 0
    for before, node in pairwise(nodes):
        text = "".join(before.itertext())
        depth += sum(map(text.count, OPENING_BRACKETS)) - sum(map(text.count, CLOSING_BRACKETS))
        if depth == 0 and can_break(before, node):
            if node.tag == "mo":
                node.set("form", "infix")  # It would be spaced as a prefix at the start of a row.
            groups.append([])
        groups[-1].append(node)
    return groups


def _fix_layout(node: Element) -> None:
    text, accent = node.text or "", node[-1].text if len(node) else None
    if node.tag == "mover" and accent in ("―", "¯"):  # Few fonts can stretch an overline.
        node.remove(node[-1])
        node.tag, node.attrib = "mrow", {"class": "overline"}
    elif node.tag == "mover" and accent == "^":  # The ASCII caret is too large for a hat.
        node[-1].text = "ˆ"
    elif node.get("notation") == "box":  # Chromium draws no menclose, so CSS draws the box.
        node.tag, node.attrib = "mrow", {"class": "boxed"}
    elif node.tag == "mrow" and len(node) == 1 and accent == ",":  # 1{,}000 has no space.
        node[0].tag = "mn"
    elif node.tag == "msup" and accent in ("′", "″"):  # A prime is raised already.
        node.tag, node[-1].tag = "mrow", "mi"
    elif "minsize" in node.attrib:  # A \Big bracket grows only in a row with another node.
        sizes = node.attrib | {"stretchy": "true", "symmetric": "true"}
        node.clear()
        node.tag = "mrow"
        SubElement(node, "mo", sizes, lspace="0", rspace="0").text = text
        SubElement(node, "mi")
    elif node.tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω":
        node.set("mathvariant", "normal")


def _fix_spacing(before: Element | None, node: Element, after: Element | None) -> None:
    text = node.text or ""
    is_prefix = before is None or (
        before.tag == "mo" and before.text not in (*CLOSING_BRACKETS, "|", "!")
    )
    if node.tag not in ("mi", "mo"):
        return
    if len(text) > 1 and text.isalpha():  # ln, exp, var
        node.tag = "mo"
        node.set("lspace", "0" if is_prefix else THIN_SPACE)
        node.set("rspace", "0" if after is None or after.text in OPENING_BRACKETS else THIN_SPACE)
    elif text in ("|", "/", "∞", ".") or (text == "−" and is_prefix):
        node.attrib.update(lspace="0", rspace="0")
    elif text == "~":
        node.tag, node.text = "mo", "∼"
