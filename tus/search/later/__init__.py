"""The ideas of the algorithms after TUS: HUS-Span (2016), TKUS (2021) and HUSP-SP (2023)."""
