"""`findsum mcp`: what it may read, its tools, and their replies."""
