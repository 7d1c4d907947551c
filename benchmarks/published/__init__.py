"""The parts of `checker_models.py`, which measures the static checker on published models."""
