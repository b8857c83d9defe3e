"""The ways in, and how contracts fail. Trusted: nothing in this folder is translated to Coq."""
