# libstateful.
