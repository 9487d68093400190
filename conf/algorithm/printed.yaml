# Prunes with SPU and SRU, which are no upper bounds. Its record counts the patterns that it loses.
label: TUS as printed
name: printed
inexact: true
