"""Predict a plan's times from handshakes made in memory and a model of the network."""
