"""Real networks: one host serves a plan's chains, and clients elsewhere measure against it."""
