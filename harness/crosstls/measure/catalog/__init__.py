"""What the loaded providers offer: algorithms with their sizes and limits, and groups."""
