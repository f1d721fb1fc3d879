"""What every layer may use: errors, files, and the reading of what people type."""
