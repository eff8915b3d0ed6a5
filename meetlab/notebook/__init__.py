"""Reading and running notebooks, and making the students' copy of a master."""
