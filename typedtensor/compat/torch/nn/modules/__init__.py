"""The private base classes of layers, which programs subclass and test for."""
