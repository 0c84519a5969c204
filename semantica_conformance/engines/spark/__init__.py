"""Spark as an engine. Executors parse a dump and hold the tables of `sql.layout`."""
