"""How long orders and readings stay valid."""

from typing import Final

# A halt must follow a fault within 0.3 s, and a radio takes part of that.
FRESH_S: Final = 0.2
REFRESH_S: Final = 0.05
