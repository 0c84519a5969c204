"""The mutation run: small mechanical faults in the reference subjects, put to the real gates."""
