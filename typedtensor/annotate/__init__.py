"""Writes shape hints into signatures, for `typedtensor annotate` and the language server."""
