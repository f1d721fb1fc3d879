"""Whole runs: on this host, against a remote server, or on a cluster."""
