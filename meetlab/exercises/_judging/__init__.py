"""Reading students' answers, and trying their functions."""
