"""Parse and evaluate the dice notation of Avrae, Dice Maiden and Rollem."""
