"""A session put into words for people: findings on its steps, and whole documents."""
