"""Human language: folding what people type, matching names in it, and the catalogs."""
