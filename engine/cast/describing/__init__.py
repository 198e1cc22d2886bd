"""Characters in words: reading a description, and wording one."""
