"""The host's side of an emulated TPM that streams SLH-DSA. It is not a conforming TPM."""
