"""The compiled code: the search, and the SPMF parser. `tus.native` says what a kernel may do."""
