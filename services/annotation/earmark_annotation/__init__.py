"""People, their tokens, their votes and the verdicts that those settle into."""
