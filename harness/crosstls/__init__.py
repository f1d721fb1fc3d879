"""Measure what a signature algorithm costs in a TLS 1.3 handshake."""
