"""Configuration, baselines, and the verdict under them."""
