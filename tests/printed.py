"""Small made-up PDFs, set as a printer would set them."""

import ctypes
import io

import pypdfium2 as pdfium
from pypdfium2 import raw

LEFT, RIGHT, TOP = 50, 560, 60
COLUMNS = (420, 490, 560)  # Their right edges.


class Printer:
    """Sets text down a page, from `y`. It draws in the order of the calls."""

    def __init__(self):
        self._document, self._page = pdfium.PdfDocument.new(), None
        self.page()

    def page(self, footer=None):
        if footer:
            self.text(footer, 300, 760, align=0.5)
        if self._page:
            self._page.gen_content()
        self._page, self.y = self._document.new_page(612, 792), TOP
        return self

    def _object(self, text, font, size):
        drawn = raw.FPDFPageObj_NewTextObj(self._document.raw, font.encode(), size)
        letters = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
        raw.FPDFText_SetText(drawn, ctypes.cast(letters, raw.FPDF_WIDESTRING))
        bounds = [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(drawn, *bounds)
        return drawn, bounds[2].value

    def text(self, text, x, y=None, align=0, bold=False, size=10):
        """`align` is 0 for text that starts at `x`, 0.5 for its middle and 1 for its end. Returns where it ends."""
        drawn, width = self._object(text, "Helvetica-Bold" if bold else "Helvetica", size)
        raw.FPDFPageObj_Transform(drawn, 1, 0, 0, 1, x - align * width, 792 - (y or self.y))
        raw.FPDFPage_InsertObject(self._page.raw, drawn)
        return x + (1 - align) * width

    def rule(self, left, right):
        drawn = raw.FPDFPageObj_CreateNewRect(left, 792 - self.y - 4, right - left, 0.7)
        raw.FPDFPath_SetDrawMode(drawn, raw.FPDF_FILLMODE_WINDING, False)
        raw.FPDFPage_InsertObject(self._page.raw, drawn)

    def down(self, points=14):
        self.y += points
        return self

    def heading(self, text, centered=False):
        self.text(text, (LEFT + RIGHT) / 2 if centered else LEFT, align=centered / 2, bold=True)
        return self.down(22)

    def lines(self, text, left=LEFT, right=RIGHT):
        """The lines into which a paragraph wraps."""
        lines = [""]
        for word in text.split():
            drawn, width = self._object(f"{lines[-1]} {word}".strip(), "Helvetica", 10)
            raw.FPDFPageObj_Destroy(drawn)
            lines[-1:] = [f"{lines[-1]} {word}".strip()] if left + width <= right else [lines[-1], word]
        return lines

    def paragraph(self, text, left=LEFT, right=RIGHT):
        for line in self.lines(text, left, right):
            self.text(line, left)
            self.down(12)
        return self.down(10)

    def rows(self, *rows, columns=COLUMNS, bold=False):
        """Cells are separated by "|". Leading spaces indent a label. A "$" or ")" stands apart from its digits."""
        for row in rows:
            label, *cells = row.split("|")
            if label.strip():
                self.text(label.strip(), LEFT + 6 * (len(label) - len(label.lstrip())), bold=bold)
            self.cells(cells, columns[len(columns) - len(cells) :], bold)
            self.down()
        return self

    def cells(self, cells, columns, bold=False):
        for cell, right in zip(cells, columns, strict=True):
            if cell.startswith("$"):
                self.text("$", right - 58)
            if digits := cell.strip("$)"):
                self.text(digits, right - 8, align=1, bold=bold)
            if cell.endswith(")"):
                self.text(")", right - 3)

    def save(self, path):
        self._page.gen_content()
        self._document.save(buffer := io.BytesIO())
        path.write_bytes(buffer.getvalue())
        return path
