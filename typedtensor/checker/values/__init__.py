"""Abstract values: arrays, ints, sequences, objects and functions."""
