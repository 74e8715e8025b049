import pytest

from inkglass import InkglassError, load_style
from inkglass.settings import parse_length_mm


@pytest.mark.parametrize(
    ("text", "mm"), [("40cm", 400), ("16 IN", 406.4), ('2"', 50.8), (".5m", 500), ("12", 12)]
)
def test_lengths(text, mm):
    assert parse_length_mm(text) == pytest.approx(mm)


@pytest.mark.parametrize("text", ["", "cm", "-3cm", "4 furlongs", "1,5cm"])
def test_bad_lengths(text):
    with pytest.raises(InkglassError, match="not a length"):
        parse_length_mm(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_changes_only_what_it_names(tmp_path, encoding):
    path = tmp_path / "Mine.TOML"
    path.write_text('base = "pencil"\n[lines.chaining]\ngap = 0.01\n', encoding, newline="\r\n")
    style, base = load_style(path), load_style("pencil")
    assert style.lines.chaining.gap == 0.01
    assert style.replace(lines={"chaining": {"gap": base.lines.chaining.gap}}) == base


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("thicknes = 2", "there is no setting called thicknes"),
        ("[tone]\nspacing = 0", "tone.spacing should be greater than or equal to 1.5, not 0"),
        ("thickness = nan", "thickness should be a finite number"),
        ('paper = "blurple"', "paper: unknown color"),
        ('base = "oil"', "'oil' is not one of lines, pen"),
        ("thickness = = 2", "line 1"),
        ("", "empty"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InkglassError) as caught:
        load_style(tmp_path / "bad.toml")
    (line,) = str(caught.value).splitlines()
    assert "bad.toml" in line
    assert cause in line
