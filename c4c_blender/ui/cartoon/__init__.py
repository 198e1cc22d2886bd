"""The Cartoon panel: a script that is kept in the file, and the scene built from it."""
