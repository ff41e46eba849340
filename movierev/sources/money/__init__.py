"""Budgets and grosses as people word them: amounts, currencies and territories."""
