"""The subject protocol: JSON-RPC 2.0, one message a line, on standard input and output."""
