"""The paper's TUSList: the k best patterns so far, and the ties among them."""
