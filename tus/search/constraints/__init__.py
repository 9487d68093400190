"""The constraints. Each file has the name of its keyword in `tus.mine`, and a function `constrain`.

That takes the `Question`, the keyword's value and all the keywords, and returns a narrower question.
"""
