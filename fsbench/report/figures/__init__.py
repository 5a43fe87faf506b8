"""Each kind of figure. A builder says what can be drawn; the drawing waits until figures are wanted."""
