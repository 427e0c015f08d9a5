"""Accounts for every site: a call in the project's text that creates a borrow or acquires a handle."""
