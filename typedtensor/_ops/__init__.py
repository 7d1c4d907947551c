"""Every operation, declared once. The build reads this package; the running library does not."""
