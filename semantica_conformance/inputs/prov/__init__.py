"""PROV's own formats, read as PROV-O."""
