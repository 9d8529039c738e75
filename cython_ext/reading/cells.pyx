"""Splits delimited text, such as CSV, into cells."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy

cdef enum:  # the kinds of byte, in the order of what each ends
    ORDINARY
    BLANK
    SEPARATOR
    LINE_END

cdef enum:
    KEY_BYTES = 7  # a cell of up to so many fits in a word, below a bit that marks its length
    BLOCK_CELLS = 16
    CACHE_BITS = 10
    CACHE_SLOTS = 1 << CACHE_BITS

cdef struct Cell:
    Py_ssize_t first
    Py_ssize_t end
    Py_ssize_t following  # where the next cell or row starts
    bint is_quoted
    bint ends_row


@cython.final
cdef class CellScanner:
    """Quotation follows RFC 4180, except that a quotation mark which closes no cell is ordinary text."""

    cdef bytes owner
    cdef const uint8_t* text
    cdef readonly Py_ssize_t size
    cdef uint8_t kinds[256]
    cdef uint8_t least_ending  # the first kind of byte that ends a cell
    cdef object code_of
    cdef uint8_t usual_separator
    cdef uint8_t digit_codes[2][2]  # of 0 and 1, and of those with a minus sign
    cdef uint64_t cached_keys[CACHE_SLOTS]
    cdef uint8_t cached_codes[CACHE_SLOTS]

    def __init__(self, bytes text, bytes separator, bytes blanks, code_of):
        cdef uint8_t byte
        self.owner = text if text.endswith(b"\n") else text + b"\n"  # which stops every loop below
        self.text = self.owner
        self.size = len(self.owner)
        self.code_of = code_of
        for byte in blanks:
            self.kinds[byte] = BLANK
        for byte in separator:
            self.kinds[byte] = SEPARATOR
        self.kinds[ord("\n")] = LINE_END
        self.least_ending = SEPARATOR if separator else BLANK
        self.usual_separator = (separator or blanks)[0]
        self.digit_codes = [[code_of(b"0"), code_of(b"1")], [code_of(b"-0"), code_of(b"-1")]]

    def row(self, Py_ssize_t at):
        cdef Cell cell
        assert 0 <= at < self.size
        cells = []
        while True:
            cell = self.cell_at(at)
            text = self.owner[cell.first : cell.end]
            cells.append((text.replace(b'""', b'"') if cell.is_quoted else text).decode().strip())
            at = cell.following
            if cell.ends_row:
                return cells, at

    def column(self, const int64_t[::1] starts, Py_ssize_t column):
        cdef Py_ssize_t row, _
        cdef Cell cell
        texts = []
        for row in range(starts.shape[0]):
            cell.following = starts[row]
            for _ in range(column + 1):
                cell = self.cell_at(cell.following)
            texts.append(self.owner[cell.first : cell.end].decode().strip())
        return texts

    def read_codes(self, Py_ssize_t at, uint8_t empty, uint8_t[:, ::1] codes, int64_t[::1] starts):
        cdef Py_ssize_t width = codes.shape[1], row = 0, column
        cdef uint8_t code
        cdef bint is_filled
        cdef Cell cell
        while at < self.size and row < codes.shape[0]:
            if self.text[at] == b"#":
                break
            cell.following = at
            cell.ends_row = False
            column = self.read_digits(&cell.following, &codes[row, 0], width - 1)
            is_filled = column > 0
            if is_filled and self.least_ending == BLANK and self.text[self.after_blanks(cell.following)] == b"\n":
                break  # the row is short: blanks at its end start no cell
            while not cell.ends_row:
                cell = self.cell_at(cell.following)
                code = self.code(cell)
                is_filled |= code != empty
                if column < width:
                    codes[row, column] = code
                elif code != empty:
                    return row, at
                column += 1
            if is_filled and column >= width:
                starts[row] = at
                row += 1
            elif is_filled or column > 1 or width == 1:
                break
            at = cell.following
        return row, at

    cdef inline Py_ssize_t read_digits(self, Py_ssize_t* at, uint8_t* codes, Py_ssize_t most) noexcept:
        """A short cut for the usual cells: 0, 1 or -1, directly before a separator. Returns how many it read."""
        cdef const uint8_t* text = self.text + at[0]
        cdef const uint8_t* end = self.text + self.size
        cdef uint8_t separator = self.usual_separator
        cdef uint8_t digit_codes[2][2]
        cdef Py_ssize_t count = 0, place
        cdef uint8_t misfit, is_negative
        memcpy(digit_codes, self.digit_codes, sizeof(digit_codes))  # a copy, which the stores below cannot alias
        while count + BLOCK_CELLS <= most and end - text > 2 * BLOCK_CELLS:  # the compiler makes vector code of this
            misfit = 0
            for place in range(BLOCK_CELLS):
                misfit |= (text[2 * place] & 0xFE ^ c"0") | (text[2 * place + 1] ^ separator)
            if misfit:
                break
            for place in range(BLOCK_CELLS):
                codes[count + place] = digit_codes[0][1] if text[2 * place] & 1 else digit_codes[0][0]
            text += 2 * BLOCK_CELLS
            count += BLOCK_CELLS
        while count < most:
            is_negative = text[0] == c"-"
            if text[is_negative] & 0xFE != c"0" or text[is_negative + 1] != separator:
                break
            codes[count] = digit_codes[is_negative][text[is_negative] & 1]
            text += is_negative + 2
            count += 1
        at[0] = text - self.text
        return count

    cdef inline Cell cell_at(self, Py_ssize_t at) noexcept:
        cdef Cell cell
        at = self.after_blanks(at)
        cell.end = self.closing_quote(at) if self.text[at] == b'"' else 0
        cell.is_quoted = cell.end != 0
        cell.first = at + cell.is_quoted
        if cell.is_quoted:
            at = cell.end + 1
        else:
            while self.kinds[self.text[at]] < self.least_ending:
                at += 1
            cell.end = at
        at = self.after_blanks(at)
        cell.ends_row = self.text[at] == b"\n"
        cell.following = at + (self.kinds[self.text[at]] >= SEPARATOR)
        return cell

    cdef inline Py_ssize_t after_blanks(self, Py_ssize_t at) noexcept:
        while self.kinds[self.text[at]] == BLANK:
            at += 1
        return at

    cdef Py_ssize_t closing_quote(self, Py_ssize_t opening) noexcept:
        """Its position, or 0 if there is none at the end of a cell."""
        cdef Py_ssize_t at = opening + 1
        while at < self.size:
            if self.text[at] != b'"':
                at += 1
            elif self.text[at + 1] == b'"':
                at += 2
            elif self.least_ending == BLANK:
                return at if self.kinds[self.text[at + 1]] >= BLANK else 0
            else:
                return at if self.kinds[self.text[self.after_blanks(at + 1)]] >= SEPARATOR else 0
        return 0

    cdef inline int code(self, Cell cell) except -1:
        """A file spells its values in few ways, so a direct-mapped cache answers nearly always."""
        cdef uint64_t key = 1
        cdef Py_ssize_t at, slot
        if cell.end - cell.first > KEY_BYTES:
            return self.code_of(self.owner[cell.first : cell.end])
        for at in range(cell.first, cell.end):
            key = key << 8 | self.text[at]
        slot = key * 0x9E3779B97F4A7C15ULL >> (64 - CACHE_BITS)  # Fibonacci hashing
        if self.cached_keys[slot] != key:
            self.cached_codes[slot] = self.code_of(self.owner[cell.first : cell.end])
            self.cached_keys[slot] = key
        return self.cached_codes[slot]


def with_line_feeds(bytes text):
    """Python's own replacement of two bytes takes longer than reading all the cells."""
    cdef const char* start = text
    cdef const char* end = start + len(text)
    cdef const char* found = carriage_return(start, end)
    cdef Py_ssize_t pairs = 0
    if found == end:
        return text
    while found < end:
        pairs += found[1] == c"\n"  # bytes end with a 0, so this is never past them
        found = carriage_return(found + 1, end)
    cdef bytes result = PyBytes_FromStringAndSize(NULL, len(text) - pairs)
    cdef char* target = result
    while start < end:
        found = carriage_return(start, end)
        memcpy(target, start, found - start)
        target += found - start
        if found < end and found[1] != c"\n":
            target[0] = c"\n"
            target += 1
        start = found + 1
    return result


cdef inline const char* carriage_return(const char* start, const char* end) noexcept:
    cdef const char* found = <const char*>memchr(start, c"\r", end - start)
    return found if found else end
