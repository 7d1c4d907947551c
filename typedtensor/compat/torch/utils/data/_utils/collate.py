"""What libraries borrow for their own collation."""

import re

np_str_obj_array_pattern = re.compile("[OSUa]")  # NumPy's codes for objects and strings
