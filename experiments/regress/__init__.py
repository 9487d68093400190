"""`make regress`: does this change make anything slower?"""
