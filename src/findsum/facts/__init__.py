"""What the cells of a filing mean: its statements, line items and the facts derived from them."""
