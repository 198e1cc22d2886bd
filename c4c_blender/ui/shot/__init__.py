"""The Shot panel: staging and rendering."""
