"""Three ways to learn which packages a committee has."""
