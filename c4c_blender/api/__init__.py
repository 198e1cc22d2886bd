"""What the operators and the command are thin over. It is internal: scripts call the operators."""
