"""What is put before the person. Each module looks for one kind of trouble; `state` runs them."""
