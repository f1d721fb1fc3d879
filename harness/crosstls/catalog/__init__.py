"""Which signature algorithms exist, what they are called, and which ones a build offers."""
