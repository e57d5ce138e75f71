"""What users are told when something is wrong: errors, diagnostics and limits."""
