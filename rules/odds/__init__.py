"""Exact odds, calculated by running the rule code of live play over every face of the dice."""
