"""The OWL 2 RL/RDF rules, applied forwards to statements in memory."""
