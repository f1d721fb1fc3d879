# libslhdsa.
