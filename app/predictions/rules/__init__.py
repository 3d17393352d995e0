"""How a sheet's columns are chosen. Each rule finds the one sensible reading, or raises a `Question`.

In order: `sheets`; `truth`, for the true labels; `families` and `models`, for the columns of scores; `rows`, for what
a row stands for; and `meaning`, for the class that a score belongs to. They weigh names (`words`) against what the data
shows (`evidence`). docs/your-data.md lists the rules under the names that their docstrings and comments give them.
"""
