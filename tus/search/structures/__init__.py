"""The data structures that kernels share: buffers, a heap and the indexed database."""
