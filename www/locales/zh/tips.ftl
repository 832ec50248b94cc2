# The catalogue's suggested heads, and explanations of the explorer's controls.
