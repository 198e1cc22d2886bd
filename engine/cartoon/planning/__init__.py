"""From a cartoon to a timeline for each actor, and one for the scene."""
