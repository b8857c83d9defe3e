"""What a certificate can claim, as the predicates that every check runs."""
