"""Users' own shapes and queries."""
