"""One file for each store that differs from `Dialect`. Being here is what registers it."""
