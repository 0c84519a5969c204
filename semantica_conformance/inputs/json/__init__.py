"""JSON-LD and PROV-JSON."""
