"""Turns the declarations in typedtensor/_ops into C++, stubs and reference pages."""
