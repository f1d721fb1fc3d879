"""Classic McEliece with a streamed public key, on the host and on the emulated Cortex-M4."""
