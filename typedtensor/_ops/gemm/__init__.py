"""Matrix products and other contractions."""
