"""What a script calls. The operators and the command are thin over it."""
