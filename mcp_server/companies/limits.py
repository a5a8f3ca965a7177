"""How large a table from outside may be."""

MAX_UNPACKED = 2 * 1024**3
MAX_WORKBOOK = 200 * 1024**2
MAX_TABLES = 200
"""Files of an archive, or sheets of a workbook."""
MAX_COLUMNS = 2000
"""Those beyond are not read. The widest official file has 634."""
MAX_ROW = 2_000_000
"""Characters of a CSV row."""


class BadFile(Exception):
    """The message names the cause and what to do."""
