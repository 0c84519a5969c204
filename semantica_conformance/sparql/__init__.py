"""The SPARQL in which checks are written. It is text only before `parser` and after `printer`."""
