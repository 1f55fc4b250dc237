"""Teaching gestures and tasks, the same way from the phone, the console and the terminal."""
