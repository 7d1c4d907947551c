"""Short Python versions of libraries' classes, which the checker reads in their place."""
