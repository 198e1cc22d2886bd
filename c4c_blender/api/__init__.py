"""The work that the operators and the command share. It is internal: scripts call the operators."""
