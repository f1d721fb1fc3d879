"""Stateful keys: HSS, XMSS and XMSS^MT. Only the provider reads or changes a state."""
