"""How the renderer's per-pixel loops are compiled by Numba.

Numba keeps the machine code in `__pycache__`, and notices changes only in a function's own file. After editing a
function or a constant that another file's loop uses, delete that folder.
"""

from numba import njit

# Python's error model would test every divisor for zero, which slows the loops.
compiled = njit(cache=True, fastmath=True, error_model="numpy")
"""For a loop, or one of its steps."""

inlined = njit(cache=True, fastmath=True, error_model="numpy", inline="always")
"""For a short step of an inner loop, which is copied into each caller."""
