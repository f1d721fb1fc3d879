"""`make bench`: key generation, signing and verifying alone, outside TLS."""
