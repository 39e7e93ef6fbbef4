"""Times PythonTA, from the text of a large standard-library file to all its graphs."""

import _pydecimal
import json
import statistics
import timeit
from pathlib import Path

import astroid
from python_ta.cfg import CFGVisitor

text = Path(_pydecimal.__file__).read_text(encoding="utf-8")
seconds = timeit.repeat(lambda: astroid.parse(text).accept(CFGVisitor()), number=1, repeat=5)
print(json.dumps({"file": _pydecimal.__file__, "milliseconds": statistics.median(seconds) * 1000}))
