"""The CSV of names, sheet sizes and prices that may lie in a library folder."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from inkglass.errors import InkglassError
from inkglass.files.inputs import reading
from inkglass.glass.library.glass import MAX_LETTERS, MAX_PRICE
from inkglass.settings import MM_PER_UNIT

_HEADINGS = {
    "file": ("file", "filename", "photo", "image", "picture"),
    "code": ("code", "sku"),
    "price": ("price", "cost"),
    "width": ("width",),
    "height": ("height", "length"),
    "size": ("size", "dimensions"),
    "family": ("family", "type", "kind"),
    "name": ("name", "description"),
}
_WORDS = ("file", "name", "code", "family")
_UNIT = r"(?<![a-z])(mm|cm|m|in|ft)(?:ch(?:es)?)?(?![a-z])|([\"\u201d]|\u2032\u2032)"
_CURRENCY = r"\s*(?:[^\W\d]{1,4}\.?)?\s*"
_BLANKS = ("", "-", "n/a", "#n/a", "na", "?")


class Stock(NamedTuple):
    """One row. What the row leaves out is empty or None."""

    file: str = ""
    name: str = ""
    code: str = ""
    family: str = ""
    sheet_mm: tuple[float, float] | None = None
    price: float | None = None


def _column_kind(heading: str) -> str | None:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower())
    return next((kind for kind, names in _HEADINGS.items() if set(names) & set(words)), None)


def _number(text: str) -> float:
    """Reads 12.50, 12,50, 1,234.50, 1.234,50 and 1.25E+01."""
    digits = re.sub(r"(?<=\d)[\s'\u2019](?=\d{3})", "", text.strip())
    if re.fullmatch(r"\d\.\d+[eE][-+]?\d\d?", digits):
        return float(digits)
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        raise InkglassError(f"'{text}' could be thousands or decimals; write it without the comma")
    match = re.fullmatch(r"(\d{1,3}(?:([.,])\d{3})+(?=[.,])|\d*)(?:(?!\2)[.,](\d*))?", digits)
    if not match or not re.search(r"\d", digits):
        raise InkglassError(f"'{text}' is not a number")
    return float(f"{re.sub('[.,]', '', match[1])}.{match[3] or 0}")


def _unit(text: str) -> str | None:
    match = re.search(_UNIT, text.lower())
    return (match[1] or "in") if match else None


def _sheet_mm(cells: dict[str, str], headings: dict[str, str]) -> tuple[float, float] | None:
    if "size" in cells:
        sides = re.split(r"[x\u00d7*]|by", cells["size"].lower())
        beside = [headings["size"]] * 2
    else:
        sides = [cells[kind].lower() for kind in ("width", "height") if kind in cells]
        beside = [headings.get("width", ""), headings.get("height", "")]
    if not sides:
        return None
    size = " x ".join(side.strip() for side in sides)
    if len(sides) != 2:
        raise InkglassError(f"'{size}' is not a width and a height, such as 12x16in")
    lengths = []
    for side, heading in zip(sides, beside, strict=True):
        unit = _unit(side) or _unit(heading) or _unit(size)
        if not unit:
            raise InkglassError(f"'{size}' needs mm, cm or in, in the cell or in its heading")
        lengths.append(_number(re.sub(rf"(?:{_UNIT})\.?", "", side)) * MM_PER_UNIT[unit])
    if not 10 <= min(lengths) <= max(lengths) <= 5000:
        raise InkglassError(f"a sheet's side is from 10 mm to 5 m, which '{size}' is not")
    return lengths[0], lengths[1]


def _price(text: str) -> float:
    signless = "".join(sign for sign in text if unicodedata.category(sign) != "Sc")
    match = re.fullmatch(rf"{_CURRENCY}([\d.,].*?){_CURRENCY}", signless)
    if not match or _number(match[1]) > MAX_PRICE:
        raise InkglassError(f"'{text}' is not a price")
    return _number(match[1])


def _tidy(cell: str, kind: str) -> str:
    visible = re.sub(
        r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC" if kind in _WORDS else "NFKC", cell)
    )
    return " ".join(visible.split())[: MAX_LETTERS - 10]  # Room is left to number a repeated code.


def _rows(text: str) -> Iterator[tuple[int, dict[str, str], dict[str, str]]]:
    """Line number, cells and headings, for the separator that shows the most known headings."""
    tables = []
    for separator in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        table = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        for start, (_, row) in enumerate(table[:20]):
            kinds = [_column_kind(cell) for cell in row]
            if {"file", "name", "code"} & set(kinds) and len(set(kinds) - {None}) > 1:
                tables.append((len(set(kinds) - {None}), kinds, row, table[start + 1 :]))
    if not tables:
        raise InkglassError("no row has headings such as file, name, size and price")
    _, kinds, header, body = max(tables, key=lambda table: table[0])
    columns = {kind: kinds.index(kind) for kind in kinds if kind}
    headings = {kind: header[index] for kind, index in columns.items()}
    for line, row in body:
        if any(row[len(header) :]):
            raise InkglassError(f"line {line} has more cells than there are headings")
        cells = {kind: _tidy(row[at], kind) for kind, at in columns.items() if at < len(row)}
        if row != header:
            yield line, {k: v for k, v in cells.items() if v.lower() not in _BLANKS}, headings


def read_stock_list(source: Path) -> list[Stock]:
    with reading(source, "CSV file") as path:
        text = charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        stock = []
        for line, cells, headings in _rows(str(text or "")):
            words = [cells.get(kind, "") for kind in _WORDS]
            try:
                if any(words[:3]):
                    price = _price(cells["price"]) if "price" in cells else None
                    stock.append(Stock._make([*words, _sheet_mm(cells, headings), price]))
            except InkglassError as error:
                raise InkglassError(f"line {line}: {error}") from None
        return stock
