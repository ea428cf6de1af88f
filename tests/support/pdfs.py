"""Writes small PDFs from positioned text and rules. Coordinates are points from the top left."""

FONTS = {"F1": "Helvetica", "F2": "Helvetica-Bold"}
PAGE_HEIGHT = 792


class PdfPage:
    def __init__(self, is_sideways=False):
        # A sideways page is drawn in landscape, rotated a quarter turn counterclockwise.
        self.operations = [b"0 1 -1 0 792 0 cm"] if is_sideways else []

    def draw_text(self, x, y, text, size=10, is_rotated=False):
        """A leading "*" makes the text bold, and "^" raises what follows it."""
        font = "F2" if text.startswith("*") else "F1"
        base, _, raised = text.removeprefix("*").partition("^")
        matrix = "0 1 -1 0" if is_rotated else "1 0 0 1"
        start = f"BT /{font} {size} Tf {matrix} {x} {PAGE_HEIGHT - y} Tm".encode()
        script = (
            f" /F1 {size * 0.7} Tf {size * 0.4} Ts ".encode() + _show(raised) if raised else b""
        )
        self.operations.append(b"q " + start + b" " + _show(base) + script + b" ET Q")
        return self

    def draw_rule(self, left, right, y):
        self.operations.append(
            f"0.4 w {left} {PAGE_HEIGHT - y} m {right} {PAGE_HEIGHT - y} l S".encode()
        )
        return self

    def draw_rows(self, x, y, rows, column_width=60):
        """Each row is a string of cells divided by "|"; rows are 14 points apart."""
        for row_index, row in enumerate(rows):
            for column, text in enumerate(row.split("|")):
                if text:
                    self.draw_text(x + column * column_width, y + 14 * row_index, text)
        return self

    def draw_table(self, x, y, rows, column_width=60, header_count=1):
        """Rows between top, header and bottom rules. `y` is the first baseline."""
        right = x + column_width * len(rows[-1].split("|"))
        for row_index in (0, header_count, len(rows)):
            self.draw_rule(x - 4, right, y - 10 + 14 * row_index)
        return self.draw_rows(x, y, rows, column_width)

    def draw_lines(self, x, y, lines, size=10):
        for index, line in enumerate(lines):
            self.draw_text(x, y + 1.2 * size * index, line, size)
        return self

    def draw_image(self):
        self.operations.append(b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q")
        return self


def build_pdf(*pages, trailer=""):
    fonts = " ".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for key, name in FONTS.items()
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
    ]
    for page in pages:
        stream = b"\n".join(page.operations)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 800 {PAGE_HEIGHT}] "
            f"/Contents {len(objects) + 2} 0 R /Resources << /Font << {fonts} >> >> >>".encode(),
            b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    content, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, body in enumerate(objects, 1):
        offsets.append(len(content))
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    index = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(objects) + 1
    return (
        bytes(content)
        + (
            f"xref\n0 {size}\n0000000000 65535 f \n{index}"
            f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(content)}\n%%EOF\n"
        ).encode()
    )


def _show(text):
    escaped = text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return b"(" + escaped.encode("cp1252") + b") Tj"
