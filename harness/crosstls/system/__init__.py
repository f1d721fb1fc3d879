"""This machine: its programs, its testbeds, and their links and processes."""
