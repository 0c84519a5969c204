"""From bytes to statements."""
