"""Measure what a signature algorithm costs in a TLS 1.3 handshake."""

import sys

from crosstls._moved import MovedModules

sys.meta_path.append(MovedModules())
