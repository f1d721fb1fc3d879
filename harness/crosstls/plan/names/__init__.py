"""The names of algorithms and groups, as people spell them. Nothing here asks a provider."""
