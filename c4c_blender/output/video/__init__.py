"""From pictures to a file that plays."""
