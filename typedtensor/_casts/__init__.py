"""Which casts go before an operation: for PyTorch's dtype promotion, and for autocast.

The dispatcher asks once for each operation and mix of dtypes, and keeps the plan.
"""
