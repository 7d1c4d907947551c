"""Short Python versions of libraries' classes, which the checker reads in place of the real ones."""
