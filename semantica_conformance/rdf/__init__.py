"""Terms, vocabulary, XSD values and naming."""
