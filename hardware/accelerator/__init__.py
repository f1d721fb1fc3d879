"""Simulates and synthesizes the CROSS accelerator. `make hardware` runs it."""
