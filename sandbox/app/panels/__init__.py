"""What is drawn over the world: the overlay, the tools and the menus."""
