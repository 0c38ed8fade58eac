"""Redraws the gallery's picture: `python -m symtsa.reports.plots FILE.png`."""

import sys

from symtsa.files import write_whole
from symtsa.reports.plots import autoregressions

write_whole(sys.argv[1], autoregressions())
