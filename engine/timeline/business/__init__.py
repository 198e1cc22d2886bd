"""Stage business: what hands and mouths do with props and with each other, over the moves."""
