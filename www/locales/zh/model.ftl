# The model page.
