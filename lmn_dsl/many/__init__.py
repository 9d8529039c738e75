"""Many small functions at once: listing them, measuring them in bulk, and searching among them."""
