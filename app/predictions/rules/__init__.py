"""How a sheet's columns are chosen. Each rule finds the one sensible reading, or raises a `Question`.

`truth` finds the true labels, `rows` what a row stands for, `models` the columns of scores, and `meaning` the class
that a score belongs to. They weigh names (`words`) against what the data shows (`evidence`). docs/your-data.md lists
the rules under the same names.
"""
