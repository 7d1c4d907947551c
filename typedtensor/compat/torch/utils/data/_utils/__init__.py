"""The private parts of data loading that libraries borrow."""
