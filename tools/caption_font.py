"""Makes packs/fonts/captions.woff2 from the Inter that Blender ships.

    pip install fonttools brotli skia-pathops
    python tools/caption_font.py path/to/Inter.woff2

A text object cannot fill the overlapping contours of a variable font, and its bevel draws a spike
at each sharp corner. So this takes one bold weight, joins its contours and rounds its corners.
"""

import sys
from pathlib import Path

import pathops
from fontTools import subset
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

FILE = Path(__file__).parents[1] / "packs" / "fonts" / "captions.woff2"
LETTERS = (
    *((0x20, 0x7E), (0xA0, 0x17F), (0x18F, 0x18F), (0x1A0, 0x1A1), (0x1AF, 0x1B0), (0x218, 0x21B)),
    *((0x259, 0x259), (0x384, 0x3CE), (0x400, 0x45F), (0x490, 0x491), (0x1EA0, 0x1EF9)),
    *((0x2010, 0x2026), (0x20AC, 0x20AC)),
)
WEIGHT, ROUNDING, FILLET = 520, 90, 36


def rim(path, width):
    edge = pathops.Path(path)
    edge.stroke(width, pathops.LineCap.ROUND_CAP, pathops.LineJoin.ROUND_JOIN, 4)
    edge.convertConicsToQuads(1)
    return edge


def rounded(glyphs, name):
    """Growing rounds the outer corners, and shrinking again the inner ones."""
    body = pathops.Path()
    glyphs[name].draw(body.getPen(glyphSet=glyphs))
    body.simplify()
    grown = pathops.op(body, rim(body, ROUNDING + FILLET), pathops.PathOp.UNION)
    whole = pathops.op(grown, rim(grown, FILLET), pathops.PathOp.DIFFERENCE, clockwise=True)
    pen = TTGlyphPen(None)
    whole.draw(Cu2QuPen(pen, 2))
    return pen.glyph()


def main(source):
    font = instantiateVariableFont(TTFont(source), {"opsz": 14, "wght": WEIGHT})
    cutter = subset.Subsetter(subset.Options(layout_features=[], name_IDs=["*"], hinting=False))
    cutter.populate(unicodes=[code for first, last in LETTERS for code in range(first, last + 1)])
    cutter.subset(font)
    shapes = {name: rounded(font.getGlyphSet(), name) for name in font.getGlyphOrder()}
    for name, glyph in shapes.items():
        font["glyf"][name] = glyph
        glyph.recalcBounds(font["glyf"])
        font["hmtx"][name] = (font["hmtx"][name][0] + ROUNDING // 2, getattr(glyph, "xMin", 0))
    for record in font["name"].names:
        if record.nameID in (1, 3, 4, 6, 16):
            record.string = "C4C-Captions"
    font.flavor = "woff2"
    font.save(FILE)


if __name__ == "__main__":
    main(sys.argv[1])
